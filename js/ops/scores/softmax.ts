import { FLOAT_DTYPES, type FloatDType } from '../../core/dtype.js';
import { parseInt32 } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { DTypeOf, OutOptions, Tensor, TensorLike } from '../../core/tensor.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import { scoresModule } from '../../prebuilt/scores.js';
import { runOne } from '../../runtime/run.js';

/** Options of {@link softmax} and {@link logSoftmax}. */
export interface SoftmaxOptions extends OutOptions {
  /** The axis along which the probabilities sum to 1. Default -1, the last. */
  axis?: number | undefined;
}

const OPTIONS = ['axis', 'out'] as const;

function runSoftmax<D extends FloatDType>(
  op: 'softmax' | 'logSoftmax',
  x: unknown,
  options?: SoftmaxOptions,
): Tensor<D> {
  const input = parseTensor(op, 'x', x, FLOAT_DTYPES);
  const { axis = -1, out } = parseOptions(op, options, OPTIONS);
  const parsedAxis = parseInt32(op, 'axis', axis);
  return runOne(
    op,
    scoresModule,
    [input],
    (native) => (op === 'softmax' ? native.softmax(parsedAxis) : native.logSoftmax(parsedAxis)),
    parseOut(op, out),
  );
}

/**
 * Converts float logits to probabilities along an axis, stably for large values. -Infinity has probability 0. A row of
 * only -Infinity, or with a NaN or +Infinity, gives NaN.
 *
 * @example
 * softmax([1000, 1000, -Infinity]).data; // Float64Array [0.5, 0.5, 0]
 */
export function softmax<X extends TensorLike>(x: X, options?: SoftmaxOptions): Tensor<DTypeOf<X, FloatDType>> {
  return runSoftmax('softmax', x, options);
}

/**
 * The logarithm of {@link softmax}, which stays finite where the probability would underflow.
 *
 * @example
 * logSoftmax([0, -1000]).data; // Float64Array [0, -1000]
 */
export function logSoftmax<X extends TensorLike>(x: X, options?: SoftmaxOptions): Tensor<DTypeOf<X, FloatDType>> {
  return runSoftmax('logSoftmax', x, options);
}
