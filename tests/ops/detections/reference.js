// Reference implementations and fixtures that the detections tests share.
import { tensor } from 'tensorlane';
import { referenceOrder } from '../../support/ranking.js';

const { fround, max, min } = Math;

export const TRANSFORM = {
  scaleX: 0.5,
  scaleY: 0.25,
  offsetX: 2,
  offsetY: 8,
  imageWidth: 120,
  imageHeight: 64,
  tensorWidth: 64,
  tensorHeight: 32,
};

export const createFloats = (values, shape) => tensor(values, { shape, dtype: 'float32' });
export const getResultDType = (dtype) => (dtype === 'float64' ? 'float64' : 'float32');
export const convertCenterToCorners = ([x, y, w, h]) => [x - w / 2, y - h / 2, x + w / 2, y + h / 2];
export const computeSigmoid = (logit) => 1 / (1 + Math.exp(-logit));

/** Maps alternating x and y coordinates through the inverse of `TRANSFORM`. */
export const mapToImage = (coordinates) => coordinates.map((value, i) => (i % 2 ? (value - 8) * 4 : (value - 2) * 2));

export function computeIou(a, b) {
  const intersection = max(0, min(a[2], b[2]) - max(a[0], b[0])) * max(0, min(a[3], b[3]) - max(a[1], b[1]));
  return intersection / ((a[2] - a[0]) * (a[3] - a[1]) + (b[2] - b[0]) * (b[3] - b[1]) - intersection);
}

/** For boxes whose areas are exact in `dtype`, so that only the IoU's division rounds. */
export function computeReferenceNms(dtype, boxes, scores, classes, options) {
  const { iouThreshold, scoreThreshold, maxDetections } = options;
  const round = dtype === 'float64' ? Number : fround;
  const kept = [];
  for (const i of referenceOrder(scores)) {
    if (kept.length === maxDetections) break;
    if (scoreThreshold !== undefined && !(scores[i] > scoreThreshold)) continue;
    const suppresses = (j) => classes?.[i] === classes?.[j] && round(computeIou(boxes[i], boxes[j])) > iouThreshold;
    if (!kept.some(suppresses)) kept.push(i);
  }
  return kept;
}
