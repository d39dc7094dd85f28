// The library baselines of the maps cases. Inputs are float32 [C, H, W].
import { cast, transpose } from 'tensorlane';
import type { Baseline, Data, Values } from '../harness/case.js';
import { loadOpenCv } from './opencv.js';
import { createOrtBaseline } from './ort.js';
import { createTfjsBaseline, tf } from './tfjs.js';

export type Mode = 'bilinear' | 'bicubic' | 'nearest';
type Check = Pick<Baseline, 'tolerance' | 'outliers'>;

const ONNX_ATTRIBUTES = {
  bilinear: { mode: 'linear' },
  nearest: { mode: 'nearest', coordinate_transformation_mode: 'asymmetric', nearest_mode: 'floor' },
};

/** `convertResult` is not timed. */
export function createOrtResizeBaseline(
  x: Data,
  outputShape: number[],
  mode: keyof typeof ONNX_ATTRIBUTES,
  check: Check,
  convertResult = (resized: Data): Values => resized.data,
): Promise<Baseline> {
  const empty: Data = { dtype: 'float32', shape: [0], data: new Float32Array(0) };
  return createOrtBaseline(
    {
      op: 'Resize',
      inputs: [{ ...x, shape: [1, ...x.shape] }],
      constants: [empty, empty, cast([1, ...outputShape], { dtype: 'int64' })],
      attributes: ONNX_ATTRIBUTES[mode],
    },
    { getValues: ([data]) => convertResult({ dtype: 'float32', shape: outputShape, data }), ...check },
  );
}

export function convertToChannelsLast(x: Data): Data {
  return transpose(x, { perm: [1, 2, 0] });
}

/** In its own layout, channels last. It has no bicubic mode. */
export function createTfjsResizeBaseline(x: Data, width: number, height: number, mode: Mode, check: Check) {
  return createTfjsBaseline(
    [convertToChannelsLast(x)],
    (input) =>
      mode === 'nearest'
        ? tf.image.resizeNearestNeighbor(input as tf.Tensor3D, [height, width])
        : tf.image.resizeBilinear(input as tf.Tensor3D, [height, width], false, true),
    { getValues: ([resized]) => tf.transpose(resized, [2, 0, 1]).dataSync(), ...check },
  );
}

/** One `cv.resize` per plane, between preallocated matrices. */
export async function createOpenCvResizeBaseline(
  { data, shape: [planeCount, inputHeight, inputWidth] }: Data,
  width: number,
  height: number,
  mode: Mode,
  check: Check,
): Promise<Baseline> {
  const cv = await loadOpenCv();
  const interpolation = { bilinear: cv.INTER_LINEAR, bicubic: cv.INTER_CUBIC, nearest: cv.INTER_NEAREST }[mode];
  const input = new cv.Mat(planeCount * inputHeight, inputWidth, cv.CV_32FC1);
  const output = new cv.Mat(planeCount * height, width, cv.CV_32FC1);
  const planes = Array.from({ length: planeCount }, (_, plane) => [
    input.roi(new cv.Rect(0, plane * inputHeight, inputWidth, inputHeight)),
    output.roi(new cv.Rect(0, plane * height, width, height)),
  ]);
  const size = new cv.Size(width, height);
  const runZeroCopy = (): void => {
    for (const [source, destination] of planes) cv.resize(source, destination, size, 0, 0, interpolation);
  };
  const resizePlanes = (): Float32Array => {
    input.data32F.set(data as Float32Array);
    runZeroCopy();
    return output.data32F;
  };
  const run = () => resizePlanes().slice();
  const out = run();
  return {
    name: 'OpenCV.js',
    run,
    runWithOut: () => out.set(resizePlanes()),
    runZeroCopy,
    getValues: run,
    dispose() {
      for (const matrix of [...planes.flat(), input, output]) matrix.delete();
    },
    ...check,
  };
}
