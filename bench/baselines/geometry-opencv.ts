import type { CV, Mat } from '@techstark/opencv-js';
import type { Baseline } from '../harness/case.js';
import { createSortedQuads, type Pixels, type Rectangle } from './geometry-loops.js';
import { loadOpenCv } from './opencv.js';

export const OPENCV = 'OpenCV.js';

export function createImageMat(cv: CV, { data, width, height, channels }: Pixels): Mat {
  const mat = new cv.Mat(height, width, [cv.CV_8UC1, cv.CV_8UC2, cv.CV_8UC3, cv.CV_8UC4][channels - 1]);
  mat.data.set(data);
  return mat;
}

export function deleteAll(...objects: { delete(): void }[]): void {
  for (const object of objects) object.delete();
}

/** `matrix` is 3 × 3. Every `Mat` is reused, and the border is replicated. */
export async function createWarpBaseline(
  image: Pixels,
  matrix: Float64Array,
  { width, height, filter }: { width: number; height: number; filter: 'linear' | 'cubic' },
): Promise<Baseline> {
  const cv = await loadOpenCv();
  const isAffine = matrix[6] === 0 && matrix[7] === 0;
  const source = createImageMat(cv, image);
  const map = cv.matFromArray(isAffine ? 2 : 3, 3, cv.CV_64F, [...matrix.subarray(0, isAffine ? 6 : 9)]);
  const result = new cv.Mat();
  const size = new cv.Size(width, height);
  const flags = filter === 'cubic' ? cv.INTER_CUBIC : cv.INTER_LINEAR;
  const runZeroCopy = () =>
    (isAffine ? cv.warpAffine : cv.warpPerspective)(source, result, map, size, flags, cv.BORDER_REPLICATE);
  const copyAndWarp = (): Uint8Array => {
    source.data.set(image.data);
    runZeroCopy();
    return result.data;
  };
  const out = copyAndWarp().slice();
  return {
    name: OPENCV,
    run: () => copyAndWarp().slice(),
    runWithOut: () => out.set(copyAndWarp()),
    runZeroCopy,
    getValues: copyAndWarp,
    dispose: () => deleteAll(source, map, result),
    tolerance: 0.03,
  };
}

/** PaddleOCR's DBPostProcess on a reused `Mat`, with rectangles grown in closed form in place of Clipper's offset. */
export class TextBoxDecoder {
  readonly #cv: CV;
  readonly #mask: Mat;
  readonly #hierarchy: Mat;
  readonly #threshold: Mat;
  readonly map: Mat;

  constructor(cv: CV, width: number, height: number) {
    this.#cv = cv;
    this.#mask = new cv.Mat();
    this.#hierarchy = new cv.Mat();
    this.#threshold = cv.matFromArray(1, 1, cv.CV_64F, [0.3]);
    this.map = new cv.Mat(height, width, cv.CV_32F);
  }

  #computeScore(corners: { x: number; y: number }[]): number {
    const cv = this.#cv;
    const xs = corners.map(({ x }) => Math.min(Math.max(Math.trunc(x), 0), this.map.cols - 1));
    const ys = corners.map(({ y }) => Math.min(Math.max(Math.trunc(y), 0), this.map.rows - 1));
    const [left, top] = [Math.min(...xs), Math.min(...ys)];
    const region = this.map.roi(new cv.Rect(left, top, Math.max(...xs) - left + 1, Math.max(...ys) - top + 1));
    const mask = cv.Mat.zeros(region.rows, region.cols, cv.CV_8U);
    const polygon = cv.matFromArray(
      4,
      1,
      cv.CV_32SC2,
      xs.flatMap((x, i) => [x - left, ys[i] - top]),
    );
    cv.fillConvexPoly(mask, polygon, new cv.Scalar(1));
    const [score] = cv.mean(region, mask);
    deleteAll(region, mask, polygon);
    return score;
  }

  decode(slope: number): Float32Array {
    const cv = this.#cv;
    cv.compare(this.map, this.#threshold, this.#mask, cv.CMP_GT);
    const contours = new cv.MatVector();
    cv.findContours(this.#mask, contours, this.#hierarchy, cv.RETR_EXTERNAL, cv.CHAIN_APPROX_SIMPLE);
    const rectangles: Rectangle[] = [];
    for (let i = 0, count = contours.size(); i < count; i++) {
      const contour = contours.get(i);
      const rectangle = cv.minAreaRect(contour);
      contour.delete();
      const { center, size, angle } = rectangle;
      if (Math.min(size.width, size.height) < 3 || this.#computeScore(cv.RotatedRect.points(rectangle)) < 0.6) continue;
      const radians = (angle * Math.PI) / 180;
      rectangles.push({ ...center, ...size, cos: Math.cos(radians), sin: Math.sin(radians) });
    }
    contours.delete();
    return createSortedQuads(rectangles, slope);
  }

  delete(): void {
    deleteAll(this.#mask, this.#hierarchy, this.#threshold, this.map);
  }
}

export async function createTextBoxBaseline(map: Float32Array, width: number, slope: number): Promise<Baseline> {
  const decoder = new TextBoxDecoder(await loadOpenCv(), width, map.length / width);
  const run = (): Float32Array => {
    decoder.map.data32F.set(map);
    return decoder.decode(slope);
  };
  return {
    name: OPENCV,
    run,
    runZeroCopy: () => decoder.decode(slope),
    getValues: run,
    dispose: () => decoder.delete(),
    tolerance: 0.05,
  };
}
