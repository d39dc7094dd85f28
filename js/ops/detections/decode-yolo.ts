import { FLOAT_DTYPES, type FloatDType } from '../../core/dtype.js';
import { createTypeError } from '../../core/errors.js';
import { parseBoolean, parseEnum, parseInt32, parseNumber } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { Tensor, TensorLike } from '../../core/tensor.js';
import { parseTensor } from '../../inputs/parse-tensor.js';
import { type PointTransform, parseTransform } from '../../inputs/transform.js';
import { detectionsModule, YOLO_FORMAT_NAMES, type YoloParams } from '../../prebuilt/detections.js';
import { run } from '../../runtime/run.js';
import type { DecodedDType, Detections } from './types.js';

/** Options of {@link decodeYolo}. */
export interface DecodeYoloOptions {
  /**
   * The output's layout: `'v8'` (default) is `[1, 4 + C + E, A]`; `'v5'` is `[1, A, 5 + C + E]`, with an objectness;
   * `'end2end'` is `[1, A, 6 + E]`, rows of x1, y1, x2, y2, score and class that need no suppression.
   */
  format?: 'v8' | 'v5' | 'end2end' | undefined;
  /** A score must exceed this. Default 0.25. */
  scoreThreshold?: number | undefined;
  /** From 0 to 1. A box is suppressed if its IoU with a higher-scoring kept box exceeds this. Default 0.45. */
  iouThreshold?: number | undefined;
  /** The maximum number of detections. Default 300. */
  maxDetections?: number | undefined;
  /** The `transform` of `imageToTensor`'s result, which maps the boxes back to the image. */
  transform?: PointTransform | undefined;
  /** C, for a segmentation, pose or oriented-box model. The channels after the classes become `extras`. */
  classCount?: number | undefined;
  /** Whether boxes of different classes suppress each other. Default false. */
  agnostic?: boolean | undefined;
  /** Whether the boxes are fractions of `transform`'s tensor size, as in LiteRT exports. Default false. */
  normalized?: boolean | undefined;
}

/** The result of {@link decodeYolo}. */
export interface YoloDetections<D extends FloatDType = 'float32' | 'float64'> extends Detections<D> {
  /** `[K, E]`: the channels after the classes, unchanged. They are mask coefficients, keypoints or an angle. */
  extras: Tensor<D>;
}

const OPTIONS = [
  'format',
  'scoreThreshold',
  'iouThreshold',
  'maxDetections',
  'transform',
  'classCount',
  'agnostic',
  'normalized',
] as const;

/**
 * Decodes a YOLO model's output: each anchor's best class, then non-maximum suppression within each class.
 *
 * @example
 * const { boxes, scores, classes } = decodeYolo(outputs.output0, { transform: x.transform });
 */
export function decodeYolo<X extends TensorLike>(
  output: X,
  options?: DecodeYoloOptions,
): YoloDetections<DecodedDType<X>> {
  const op = 'decodeYolo';
  const input = parseTensor(op, 'output', output, FLOAT_DTYPES);
  const {
    format = 'v8',
    scoreThreshold = 0.25,
    iouThreshold = 0.45,
    maxDetections = 300,
    transform,
    classCount,
    agnostic = false,
    normalized = false,
  } = parseOptions(op, options, OPTIONS);
  if (parseBoolean(op, 'normalized', normalized) && transform === undefined) {
    throw createTypeError(op, 'transform', "the transform of imageToTensor's result if normalized is true", transform);
  }
  const params: YoloParams = {
    format: parseEnum(op, 'format', format, YOLO_FORMAT_NAMES),
    scoreThreshold: parseNumber(op, 'scoreThreshold', scoreThreshold),
    iouThreshold: parseNumber(op, 'iouThreshold', iouThreshold),
    maxDetections: parseInt32(op, 'maxDetections', maxDetections),
    transform: transform === undefined ? undefined : parseTransform(op, transform, normalized),
    classCount: classCount === undefined ? undefined : parseInt32(op, 'classCount', classCount),
    agnostic: parseBoolean(op, 'agnostic', agnostic),
    normalized,
  };
  const [boxes, scores, classes, indices, extras] = run(op, detectionsModule, [input], (native) =>
    native.decodeYolo(params),
  );
  return { boxes, scores, classes, indices, extras } as YoloDetections<DecodedDType<X>>;
}
