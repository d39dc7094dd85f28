import { NUMERIC_DTYPES } from '../../core/dtype.js';
import { parseOptions } from '../../core/options.js';
import type { OutOptions, Tensor, TensorLike } from '../../core/tensor.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import { pointsModule } from '../../prebuilt/points.js';
import { runOne } from '../../runtime/run.js';

const OPTIONS = ['out'] as const;

/**
 * The `[2, 3]` matrix of the rotation, uniform scale and translation that maps the points `from` to the points `to`,
 * both `[P, 2]`, with least squared error, as scikit-image's `SimilarityTransform` estimates it.
 *
 * @example
 * const matrix = estimateSimilarity(eyes, [[38.3, 51.7], [73.5, 51.5]]);
 * const face = warpImage(image, { matrix, width: 112, height: 112 });
 */
export function estimateSimilarity(from: TensorLike, to: TensorLike, options?: OutOptions): Tensor<'float64'> {
  const op = 'estimateSimilarity';
  const operands = [parseTensor(op, 'from', from, NUMERIC_DTYPES), parseTensor(op, 'to', to, NUMERIC_DTYPES)];
  const { out } = parseOptions(op, options, OPTIONS);
  return runOne(op, pointsModule, operands, (native) => native.estimateSimilarity(), parseOut(op, out));
}
