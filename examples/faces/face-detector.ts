// Finds faces with MediaPipe's BlazeFace, and aligns them as face recognition models expect.
import { readFile } from 'node:fs/promises';
import * as ort from 'onnxruntime-web';
import {
  concat,
  decodeMediaPipe,
  estimateSimilarity,
  type ImageLike,
  imageToTensor,
  toArray,
  type WarpedImage,
  warpImage,
} from 'tensorlane';
import { ensureBlazeFaceModel } from '../../tools/blazeface.ts';

export interface Face {
  score: number;
  /** x1, y1, x2, y2 */
  box: number[];
  /** The x and y of the right eye, left eye, nose tip, mouth, right ear and left ear. */
  keypoints: number[][];
}

const INPUT_SIZE = 128;
const CROP_SIZE = 112;
/** The eyes, nose tip and mouth of ArcFace's 112 × 112 template. The mouth is the midpoint of its two mouth corners. */
export const TEMPLATE = [
  [38.2946, 51.6963],
  [73.5318, 51.5014],
  [56.0252, 71.7366],
  [56.1396, 92.2848],
];

const session = await ort.InferenceSession.create(await readFile(ensureBlazeFaceModel()), { logSeverityLevel: 3 });

/** The faces in `image`, best first, in image coordinates. */
export async function detectFaces(image: ImageLike): Promise<Face[]> {
  const x = imageToTensor(image, {
    width: INPUT_SIZE,
    height: INPUT_SIZE,
    fit: 'contain',
    layout: 'NHWC',
    mean: 0.5,
    std: 0.5,
  });
  const outputs = await session.run({ [session.inputNames[0]]: new ort.Tensor(x.dtype, x.data, x.shape) });
  // The model has one pair of outputs for each of its two anchor grids.
  const regressions = concat([outputs['Identity_2:0'], outputs['Identity_3:0']], { axis: 1 });
  const logits = concat([outputs['Identity:0'], outputs['Identity_1:0']], { axis: 1 });
  const detections = decodeMediaPipe(regressions, logits, { strides: [8, 16, 16, 16], transform: x.transform });
  const boxes = toArray(detections.boxes) as number[][];
  const keypoints = toArray(detections.keypoints) as number[][][];
  return Array.from(detections.scores.data, (score, i) => ({ score, box: boxes[i], keypoints: keypoints[i] }));
}

/** The 112 × 112 crop in which the face's keypoints are nearest to {@link TEMPLATE}. */
export function alignFace(image: ImageLike, face: Face): WarpedImage {
  const matrix = estimateSimilarity(face.keypoints.slice(0, TEMPLATE.length), TEMPLATE);
  return warpImage(image, { matrix, width: CROP_SIZE, height: CROP_SIZE });
}
