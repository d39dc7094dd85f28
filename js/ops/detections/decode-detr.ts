import { FLOAT_DTYPES } from '../../core/dtype.js';
import { parseEnum, parseNumber } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { TensorLike } from '../../core/tensor.js';
import { parseTensor } from '../../inputs/parse-tensor.js';
import { type ImageTransform, parseTransform } from '../../inputs/transform.js';
import { DETR_ACTIVATION_NAMES, type DetrParams, detrModule } from '../../prebuilt/detr.js';
import { run } from '../../runtime/run.js';
import type { DecodedDType, Detections } from './types.js';

/** Options of {@link decodeDetr}. */
export interface DecodeDetrOptions {
  /**
   * `'softmax'` (DETR) takes each query's best class other than the last, which is "no object". `'sigmoid'` (RT-DETR)
   * takes the best Q of all Q · C scores.
   */
  activation: 'softmax' | 'sigmoid';
  /** The `transform` of `imageToTensor`'s result, which maps the boxes back to the image. */
  transform: ImageTransform;
  /** A score must exceed this. Default 0.5. */
  scoreThreshold?: number | undefined;
}

const OPTIONS = ['activation', 'transform', 'scoreThreshold'] as const;

/**
 * Decodes a DETR model's logits `[1, Q, C]` and boxes `[1, Q, 4]` (center x, y, width and height, as fractions of the
 * tensor), as transformers' `post_process_object_detection` does.
 *
 * @example
 * const { boxes, scores, classes } = decodeDetr(outputs.logits, outputs.pred_boxes, {
 *   activation: 'sigmoid',
 *   transform: x.transform,
 * });
 */
export function decodeDetr<X extends TensorLike>(
  logits: X,
  boxes: TensorLike,
  options: DecodeDetrOptions,
): Detections<DecodedDType<X>> {
  const op = 'decodeDetr';
  const operands = [parseTensor(op, 'logits', logits, FLOAT_DTYPES), parseTensor(op, 'boxes', boxes, FLOAT_DTYPES)];
  const { activation, transform, scoreThreshold = 0.5 } = parseOptions(op, options, OPTIONS);
  const params: DetrParams = {
    activation: parseEnum(op, 'activation', activation, DETR_ACTIVATION_NAMES),
    transform: parseTransform(op, transform),
    scoreThreshold: parseNumber(op, 'scoreThreshold', scoreThreshold),
  };
  const [corners, scores, classes, indices] = run(op, detrModule, operands, (native) => native.decodeDetr(params));
  return { boxes: corners, scores, classes, indices } as Detections<DecodedDType<X>>;
}
