import { DTYPES, type DType, getDTypeCode } from '../../core/dtype.js';
import { parseOneOf, parseShape } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { DTypeOf, OutOptions, Scalar, Tensor, TensorLike } from '../../core/tensor.js';
import { parseAnyTensor, parseOut } from '../../inputs/parse-tensor.js';
import { parseScalar, parseStringScalar } from '../../inputs/scalar.js';
import { getStringResultData } from '../../inputs/strings.js';
import { tensorsModule } from '../../prebuilt/tensors.js';
import { runOne } from '../../runtime/run.js';

/** Options of {@link full}. */
export interface FullOptions<D extends DType = DType> extends OutOptions {
  /** The result's dtype. Default `'float32'`. */
  dtype?: D | undefined;
}

const FILL_OPTIONS = ['out'] as const;
const FULL_OPTIONS = ['dtype', 'out'] as const;

function createFilled(op: string, shape: number[], value: unknown, dtype: DType, out: unknown): Tensor {
  if (dtype === 'string') {
    const text = parseStringScalar(op, 'value', value);
    return { dtype, shape, data: getStringResultData(op, shape, out).fill(text) };
  }
  return runOne(
    op,
    tensorsModule,
    [shape, parseScalar(op, 'value', value, dtype)],
    (native) => native.full(getDTypeCode(dtype)),
    parseOut(op, out),
  );
}

/**
 * A new tensor of x's shape and dtype that holds `value`, cast as {@link cast} does (MindSpore Fill).
 *
 * @example
 * fill(new Uint8Array(3), -3).data; // Uint8Array [253, 253, 253]
 */
export function fill<X extends TensorLike>(x: X, value: Scalar, options?: OutOptions): Tensor<DTypeOf<X>> {
  const op = 'fill';
  const { shape, dtype } = parseAnyTensor(op, 'x', x);
  return createFilled(op, shape, value, dtype, parseOptions(op, options, FILL_OPTIONS).out) as Tensor<DTypeOf<X>>;
}

/**
 * A new tensor of the given shape that holds `value`, cast as {@link cast} does.
 *
 * @example
 * full([1, 2], 1, { dtype: 'int64' }).data; // BigInt64Array [1n, 1n]
 */
export function full<D extends DType = 'float32'>(
  shape: readonly number[],
  value: Scalar,
  options?: FullOptions<D>,
): Tensor<NoInfer<D>> {
  const op = 'full';
  const { dtype = 'float32', out } = parseOptions(op, options, FULL_OPTIONS);
  return createFilled(
    op,
    parseShape(op, 'shape', shape),
    value,
    parseOneOf(op, 'dtype', dtype, DTYPES),
    out,
  ) as Tensor<D>;
}
