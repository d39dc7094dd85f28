import {
  concat,
  decodeMediaPipe,
  estimateSimilarity,
  type ImageLike,
  type ImageTransform,
  imageToTensor,
  type Tensor,
  toArray,
  warpImage,
} from 'tensorlane';

export interface Face {
  score: number;
  /** x1, y1, x2, y2 */
  box: number[];
  /** The x and y of the right eye, left eye, nose tip, mouth, right ear and left ear. */
  keypoints: number[][];
}

/** The eyes, nose tip and mouth of ArcFace's 112 × 112 template. */
const TEMPLATE = [
  [38.2946, 51.6963],
  [73.5318, 51.5014],
  [56.0252, 71.7366],
  [56.1396, 92.2848],
];

export function prepareImage(image: ImageLike) {
  return imageToTensor(image, { width: 128, height: 128, fit: 'contain', layout: 'NHWC', mean: 0.5, std: 0.5 });
}

/** BlazeFace's `outputs` are the logits of its two anchor grids, then their regressions. */
export function decodeFaces(outputs: Tensor<'float32'>[], transform: ImageTransform, scoreThreshold: number): Face[] {
  const logits = concat(outputs.slice(0, 2), { axis: 1 });
  const regressions = concat(outputs.slice(2), { axis: 1 });
  const detections = decodeMediaPipe(regressions, logits, { strides: [8, 16, 16, 16], transform, scoreThreshold });
  const boxes = toArray(detections.boxes) as number[][];
  const keypoints = toArray(detections.keypoints) as number[][][];
  return Array.from(detections.scores.data, (score, i) => ({ score, box: boxes[i], keypoints: keypoints[i] }));
}

export function alignFace(image: ImageLike, { keypoints }: Face) {
  const matrix = estimateSimilarity(keypoints.slice(0, TEMPLATE.length), TEMPLATE);
  return warpImage(image, { matrix, width: 112, height: 112 });
}
