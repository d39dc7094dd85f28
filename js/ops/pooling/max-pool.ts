import { NUMERIC_DTYPES, type NumericDType } from '../../core/dtype.js';
import { parseOptions } from '../../core/options.js';
import type { DTypeOf, OutOptions, Tensor, TensorLike } from '../../core/tensor.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import { poolingIndicesModule } from '../../prebuilt/pooling_indices.js';
import { poolingMaxModule } from '../../prebuilt/pooling_max.js';
import { run, runOne } from '../../runtime/run.js';
import {
  MAX_POOL_OPTIONS,
  MAX_POOL_WITH_INDICES_OPTIONS,
  type PoolOptions,
  parseGeometry,
  parseStorageOrder,
} from './options.js';

/** Options of {@link maxPoolWithIndices}. */
export interface MaxPoolWithIndicesOptions extends PoolOptions {
  /** With 1 (`'NCHW'` only), indices number the positions within each plane column-major. Default 0. */
  storageOrder?: 0 | 1 | undefined;
}

/** Options of {@link maxPool}, which only validates `storageOrder`. */
export interface MaxPoolOptions extends MaxPoolWithIndicesOptions, OutOptions {}

/** The result of {@link maxPoolWithIndices}. */
export interface MaxPoolWithIndicesResult<D extends NumericDType = NumericDType> {
  /** Each window's maximum. */
  values: Tensor<D>;
  /** The flat index into `x` of each window's first maximum, or first NaN. */
  indices: Tensor<'int32'>;
}

/**
 * The maximum of each window, as ONNX MaxPool, over one or more spatial axes. Padding is ignored, and a NaN
 * anywhere in a window gives NaN.
 *
 * @example
 * maxPool([[[1, 3, 2, 5]]], { kernelShape: [2], strides: [2] }).data; // Float64Array [3, 5]
 */
export function maxPool<X extends TensorLike>(x: X, options: MaxPoolOptions): Tensor<DTypeOf<X, NumericDType>> {
  const op = 'maxPool';
  const input = parseTensor(op, 'x', x, NUMERIC_DTYPES);
  const parsedOptions = parseOptions(op, options, MAX_POOL_OPTIONS);
  const { operands, autoPad, ceilMode, layout } = parseGeometry(op, input, parsedOptions);
  const storageOrder = parseStorageOrder(op, parsedOptions.storageOrder);
  return runOne(
    op,
    poolingMaxModule,
    operands,
    (native) => native.maxPool(autoPad, ceilMode, layout, storageOrder),
    parseOut(op, parsedOptions.out),
  );
}

/**
 * {@link maxPool}, with the index of each maximum.
 *
 * @example
 * maxPoolWithIndices([[[1, 3, 2, 5]]], { kernelShape: [2], strides: [2] }).indices.data; // Int32Array [1, 3]
 */
export function maxPoolWithIndices<X extends TensorLike>(
  x: X,
  options: MaxPoolWithIndicesOptions,
): MaxPoolWithIndicesResult<DTypeOf<X, NumericDType>> {
  const op = 'maxPoolWithIndices';
  const input = parseTensor(op, 'x', x, NUMERIC_DTYPES);
  const parsedOptions = parseOptions(op, options, MAX_POOL_WITH_INDICES_OPTIONS);
  const { operands, autoPad, ceilMode, layout } = parseGeometry(op, input, parsedOptions);
  const storageOrder = parseStorageOrder(op, parsedOptions.storageOrder);
  const results = run(op, poolingIndicesModule, operands, (native) =>
    native.maxPoolWithIndices(autoPad, ceilMode, layout, storageOrder),
  );
  return { values: results[0], indices: results[1] } as MaxPoolWithIndicesResult<DTypeOf<X, NumericDType>>;
}
