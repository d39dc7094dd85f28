import { FLOAT_DTYPES, type FloatDType } from '../../core/dtype.js';
import { parseOptions } from '../../core/options.js';
import type { DTypeOf, OutOptions, Tensor, TensorLike } from '../../core/tensor.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import { scoresModule } from '../../prebuilt/scores.js';
import { runOne } from '../../runtime/run.js';

const OPTIONS = ['out'] as const;

/**
 * The logistic function 1 / (1 + exp(-x)) of each element of a float tensor.
 *
 * @example
 * sigmoid([-Infinity, 0, Infinity]).data; // Float64Array [0, 0.5, 1]
 */
export function sigmoid<X extends TensorLike>(x: X, options?: OutOptions): Tensor<DTypeOf<X, FloatDType>> {
  const op = 'sigmoid';
  const input = parseTensor(op, 'x', x, FLOAT_DTYPES);
  const { out } = parseOptions(op, options, OPTIONS);
  return runOne(op, scoresModule, [input], (native) => native.sigmoid(), parseOut(op, out));
}
