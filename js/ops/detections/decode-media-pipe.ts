import { FLOAT_DTYPES, type FloatDType } from '../../core/dtype.js';
import { createRangeError } from '../../core/errors.js';
import { isList, parseInt32List, parseNumber } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { Tensor, TensorLike } from '../../core/tensor.js';
import { parseTensor } from '../../inputs/parse-tensor.js';
import { type ImageTransform, parseTransform } from '../../inputs/transform.js';
import { type MediaPipeParams, mediaPipeModule } from '../../prebuilt/media_pipe.js';
import { run } from '../../runtime/run.js';
import type { DecodedDType } from './types.js';

/** Options of {@link decodeMediaPipe}. */
export interface DecodeMediaPipeOptions {
  /** The stride of each anchor layer, from the model's anchor options: `[8, 16, 16, 16]` for BlazeFace at 128 × 128. */
  strides: ArrayLike<number>;
  /** The `transform` of `imageToTensor`'s result, which gives the tensor size and maps the results back to the image. */
  transform: ImageTransform;
  /** A score must exceed this. Default 0.5. */
  scoreThreshold?: number | undefined;
  /** From 0 to 1. A box is merged into a higher-scoring one if their IoU exceeds this. Default 0.3. */
  iouThreshold?: number | undefined;
}

/** The result of {@link decodeMediaPipe}: K detections, by descending score. */
export interface MediaPipeDetections<D extends FloatDType = 'float32' | 'float64'> {
  /** `[K, 4]` as x1, y1, x2, y2, not clipped to the image. */
  boxes: Tensor<D>;
  /** `[K]` */
  scores: Tensor<D>;
  /** `[K, P, 2]` as x, y. */
  keypoints: Tensor<D>;
}

const OPTIONS = ['strides', 'transform', 'scoreThreshold', 'iouThreshold'] as const;
const MAX_STRIDE_COUNT = 16;

/**
 * Decodes the regressions `[1, A, 4 + 2P]` and logits `[1, A, 1]` of a BlazeFace, BlazePalm or BlazePose detector, with
 * MediaPipe's anchors and weighted non-maximum suppression.
 *
 * @example
 * const { boxes, keypoints } = decodeMediaPipe(regressions, logits, { strides: [8, 16, 16, 16], transform: x.transform });
 */
export function decodeMediaPipe<X extends TensorLike>(
  regressions: X,
  logits: TensorLike,
  options: DecodeMediaPipeOptions,
): MediaPipeDetections<DecodedDType<X>> {
  const op = 'decodeMediaPipe';
  const regressionTensor = parseTensor(op, 'regressions', regressions, FLOAT_DTYPES);
  const logitTensor = parseTensor(op, 'logits', logits, FLOAT_DTYPES);
  const { strides, transform, scoreThreshold = 0.5, iouThreshold = 0.3 } = parseOptions(op, options, OPTIONS);
  if (isList(strides) && strides.length > MAX_STRIDE_COUNT) {
    throw createRangeError(op, 'strides', `have at most ${MAX_STRIDE_COUNT} entries`, strides.length);
  }
  const operands = [regressionTensor, logitTensor, parseInt32List(op, 'strides', strides)];
  const params: MediaPipeParams = {
    transform: parseTransform(op, transform),
    scoreThreshold: parseNumber(op, 'scoreThreshold', scoreThreshold),
    iouThreshold: parseNumber(op, 'iouThreshold', iouThreshold),
  };
  const [boxes, scores, keypoints] = run(op, mediaPipeModule, operands, (native) => native.decodeMediaPipe(params));
  return { boxes, scores, keypoints } as MediaPipeDetections<DecodedDType<X>>;
}
