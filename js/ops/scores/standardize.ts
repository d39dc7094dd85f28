import { FLOAT_DTYPES, type FloatDType } from '../../core/dtype.js';
import { parseBoolean, parseInt32, parseNumber } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { DTypeOf, OutOptions, Tensor, TensorLike } from '../../core/tensor.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import { standardizeModule } from '../../prebuilt/standardize.js';
import { runOne } from '../../runtime/run.js';

/** Options of {@link standardize}. */
export interface StandardizeOptions extends OutOptions {
  /** The axis along which the mean and variance are computed. Default -1, the last. */
  axis?: number | undefined;
  /** Added to the variance: finite and at least 0. Default 1e-7. */
  epsilon?: number | undefined;
  /** False to subtract the mean without dividing. Default true. */
  variance?: boolean | undefined;
}

const OPTIONS = ['axis', 'epsilon', 'variance', 'out'] as const;

/**
 * Mean-variance normalization along an axis of a float tensor: (x - mean) / sqrt(population variance + epsilon).
 *
 * @example
 * standardize([1, 3], { epsilon: 0 }).data; // Float64Array [-1, 1]
 */
export function standardize<X extends TensorLike>(x: X, options?: StandardizeOptions): Tensor<DTypeOf<X, FloatDType>> {
  const op = 'standardize';
  const input = parseTensor(op, 'x', x, FLOAT_DTYPES);
  const { axis = -1, epsilon = 1e-7, variance = true, out } = parseOptions(op, options, OPTIONS);
  const parsedAxis = parseInt32(op, 'axis', axis);
  const parsedEpsilon = parseNumber(op, 'epsilon', epsilon);
  const normalizesVariance = parseBoolean(op, 'variance', variance);
  return runOne(
    op,
    standardizeModule,
    [input],
    (native) => native.standardize(parsedAxis, parsedEpsilon, normalizesVariance),
    parseOut(op, out),
  );
}
