import { NUMERIC_DTYPES } from '../../core/dtype.js';
import { createRangeError } from '../../core/errors.js';
import { parseBoolean } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { OutOptions, Tensor, TensorLike } from '../../core/tensor.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import { type PointTransform, parseTransform } from '../../inputs/transform.js';
import { pointsModule } from '../../prebuilt/points.js';
import { runOne } from '../../runtime/run.js';
import { requireMatrixOrOther } from './exclusive-options.js';
import type { CoordinateDType } from './types.js';

/** Options of {@link mapPoints}. Exactly one of `transform` and `matrix` is required. */
export interface MapPointsOptions extends OutOptions {
  /** The `transform` of `imageToTensor`'s result. */
  transform?: PointTransform | undefined;
  /** `[2, 3]` or `[3, 3]`: a map from the original image, such as the `matrix` of `warpImage`'s result. */
  matrix?: TensorLike | undefined;
  /** Limits x to 0…`imageWidth` and y to 0…`imageHeight`. Requires `transform`. Default false. */
  clip?: boolean | undefined;
}

const OPTIONS = ['transform', 'matrix', 'clip', 'out'] as const;

/**
 * Maps points back to the original image, by the inverse of `transform` or of `matrix`. The last axis of `points` is
 * 2 (x, y), 3 (x, y and a value that is copied) or, with `transform`, 4 (a box).
 *
 * @example
 * const imageBoxes = mapPoints(boxes, { transform: x.transform, clip: true });
 * const imageLandmarks = mapPoints(landmarks, { matrix: face.matrix });
 */
export function mapPoints<X extends TensorLike>(points: X, options: MapPointsOptions): Tensor<CoordinateDType<X>> {
  const op = 'mapPoints';
  const input = parseTensor(op, 'points', points, NUMERIC_DTYPES);
  const { transform, matrix, clip = false, out } = parseOptions(op, options, OPTIONS);
  const shouldClip = parseBoolean(op, 'clip', clip);
  const parsedMatrix = matrix === undefined ? undefined : parseTensor(op, 'matrix', matrix, NUMERIC_DTYPES);
  const axes = transform === undefined ? undefined : parseTransform(op, transform, shouldClip);
  requireMatrixOrOther(op, matrix, 'transform', transform);
  const parsedOut = parseOut(op, out);
  if (axes)
    return runOne(op, pointsModule, [input], (native) => native.mapPointsByTransform(axes, shouldClip), parsedOut);
  if (shouldClip) throw createRangeError(op, 'clip', 'be false with matrix (clipping requires transform)', true);
  return runOne(op, pointsModule, [input, parsedMatrix], (native) => native.mapPointsByMatrix(), parsedOut);
}
