import { NUMERIC_DTYPES } from '../../core/dtype.js';
import { parseInt32, parseNumber } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import { MAX_ELEMENTS, type Tensor, type TensorLike } from '../../core/tensor.js';
import { parseTensor } from '../../inputs/parse-tensor.js';
import { detectionsModule, type NmsParams } from '../../prebuilt/detections.js';
import { runOne } from '../../runtime/run.js';

/** Options of {@link nms}. */
export interface NmsOptions {
  /** From 0 to 1. A box is suppressed if its IoU with a higher-scoring kept box exceeds this. */
  iouThreshold: number;
  /** A score must exceed this. By default every box is a candidate. */
  scoreThreshold?: number | undefined;
  /** The maximum number of boxes to keep. By default there is no limit. */
  maxDetections?: number | undefined;
  /** One class per box, `[K]`. Only boxes of the same class then suppress each other, as in `batched_nms`. */
  classes?: TensorLike | undefined;
}

const OPTIONS = ['iouThreshold', 'scoreThreshold', 'maxDetections', 'classes'] as const;

/**
 * Non-maximum suppression, as in torchvision. Takes boxes `[K, 4]` as x1, y1, x2, y2 and scores `[K]`, and returns the
 * indices of the kept boxes by descending score, with ties by index.
 *
 * @example
 * nms([[0, 0, 10, 10], [1, 1, 11, 11]], [0.6, 0.9], { iouThreshold: 0.5 }).data; // Int32Array [1]
 */
export function nms(boxes: TensorLike, scores: TensorLike, options: NmsOptions): Tensor<'int32'> {
  const op = 'nms';
  const boxTensor = parseTensor(op, 'boxes', boxes, NUMERIC_DTYPES);
  const scoreTensor = parseTensor(op, 'scores', scores, NUMERIC_DTYPES);
  const { iouThreshold, scoreThreshold, maxDetections = MAX_ELEMENTS, classes } = parseOptions(op, options, OPTIONS);
  const params: NmsParams = {
    iouThreshold: parseNumber(op, 'iouThreshold', iouThreshold),
    scoreThreshold: scoreThreshold === undefined ? undefined : parseNumber(op, 'scoreThreshold', scoreThreshold),
    maxDetections: parseInt32(op, 'maxDetections', maxDetections),
  };
  const classTensor = classes === undefined ? undefined : parseTensor(op, 'classes', classes, NUMERIC_DTYPES);
  return runOne(op, detectionsModule, [boxTensor, scoreTensor, classTensor], (native) => native.nms(params));
}
