import { FLOAT_DTYPES, type FloatDType } from '../../core/dtype.js';
import { parseOptions } from '../../core/options.js';
import type { DTypeOf, OutOptions, Tensor, TensorLike } from '../../core/tensor.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import { poolingAverageModule } from '../../prebuilt/pooling_average.js';
import { runOne } from '../../runtime/run.js';
import { AVERAGE_POOL_OPTIONS, type PoolOptions, parseFlag, parseGeometry } from './options.js';

/** Options of {@link averagePool}. */
export interface AveragePoolOptions extends PoolOptions, OutOptions {
  /** Whether padding counts as zeros. The overhang that `ceilMode` adds never counts. Default false. */
  countIncludePad?: boolean | 0 | 1 | undefined;
}

/**
 * The mean of each window, as ONNX AveragePool, over one or more spatial axes. NaN and ±Infinity affect only the
 * windows that contain them.
 *
 * @example
 * averagePool([[[1, 3, 2, 5]]], { kernelShape: [2], strides: [2] }).data; // Float64Array [2, 3.5]
 */
export function averagePool<X extends TensorLike>(x: X, options: AveragePoolOptions): Tensor<DTypeOf<X, FloatDType>> {
  const op = 'averagePool';
  const input = parseTensor(op, 'x', x, FLOAT_DTYPES);
  const parsedOptions = parseOptions(op, options, AVERAGE_POOL_OPTIONS);
  const countIncludePad = parseFlag(op, 'countIncludePad', parsedOptions.countIncludePad);
  const { operands, autoPad, ceilMode, layout } = parseGeometry(op, input, parsedOptions);
  return runOne(
    op,
    poolingAverageModule,
    operands,
    (native) => native.averagePool(autoPad, ceilMode, layout, countIncludePad),
    parseOut(op, parsedOptions.out),
  );
}
