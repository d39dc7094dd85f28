import { averagePool, cast, outputShape, type PoolOptions, type TypedArray, transpose } from 'tensorlane';
import type { Baseline, Data } from '../harness/case.js';
import { countElements } from '../harness/data.js';
import { createLoopBaseline } from './javascript.js';
import { loadOpenCv } from './opencv.js';
import { createOrtBaseline } from './ort.js';
import { type Mode, maxPool2x2Loop, poolLoop } from './pooling-loops.js';
import { createTfjsBaseline, tf } from './tfjs.js';

type Layout = 'NCHW' | 'NHWC';

/** A pooling with symmetric pads and no defaults. */
export interface Pooling extends PoolOptions {
  strides: number[];
  pads: number[];
  dilations: number[];
  layout: Layout;
}

/** Above this many element visits, a baseline that visits every window element is too slow to be the fastest. */
const MAX_VISIT_COUNT = 20e6;
const MAX_OPENCV_CHANNELS = 128;

function convertLayout(x: Data, source: Layout, destination: Layout): Data {
  if (source === destination) return x;
  const spatialAxes = x.shape.slice(2).map((_, axis) => axis + (source === 'NCHW' ? 2 : 1));
  return transpose(x, {
    perm: destination === 'NHWC' ? [0, ...spatialAxes, 1] : [0, x.shape.length - 1, ...spatialAxes],
  });
}

const getSpatialSizes = (shape: readonly number[], layout: Layout): number[] =>
  layout === 'NCHW' ? shape.slice(2) : shape.slice(1, -1);

const getChannelCount = ({ shape }: Data, layout: Layout): number => shape[layout === 'NCHW' ? 1 : shape.length - 1];

const getTolerance = (x: Data, mode: Mode): number => (mode !== 'average' ? 0 : x.dtype === 'float16' ? 2e-3 : 1e-4);

function createJavaScriptBaseline(x: Data, pooling: Pooling, mode: Mode): Baseline {
  const { kernelShape, strides, pads, dilations, layout } = pooling;
  const extendTo3d = (list: readonly number[], fill = 1): number[] => [fill, fill, ...list].slice(-3);
  const shape = outputShape.maxPool(x.shape, pooling);
  const geometry = {
    planeCount: x.shape[0] * (layout === 'NCHW' ? getChannelCount(x, layout) : 1),
    channelCount: layout === 'NCHW' ? 1 : getChannelCount(x, layout),
    inputSizes: extendTo3d(getSpatialSizes(x.shape, layout)),
    outputSizes: extendTo3d(getSpatialSizes(shape, layout)),
    outputLength: countElements(shape),
    kernelShape: extendTo3d(kernelShape),
    strides: extendTo3d(strides),
    dilations: extendTo3d(dilations),
    beginPads: extendTo3d(pads.slice(kernelShape.length), 0),
  };
  const isMaxPool2x2 = mode !== 'average' && `${[kernelShape, strides, pads]}` === '2,2,2,2,0,0,0,0';
  return createLoopBaseline(isMaxPool2x2 ? maxPool2x2Loop : poolLoop, [x.data as Float32Array, geometry, mode], {
    tolerance: getTolerance(x, mode),
  });
}

/** In NCHW. The transposition is not timed. */
function createOnnxRuntimeBaseline(x: Data, pooling: Pooling, mode: Mode, expected: Data): Promise<Baseline> {
  const { kernelShape, strides, pads, dilations, layout } = pooling;
  const op = mode === 'average' ? 'AveragePool' : 'MaxPool';
  const isGlobal = !pads[0] && `${getSpatialSizes(x.shape, layout)}` === `${kernelShape}`;
  const node =
    isGlobal && mode !== 'indices' && x.dtype === 'float32'
      ? { op: `Global${op}` }
      : { op, attributes: { kernel_shape: kernelShape, strides, pads, dilations } };
  const toFloat64 = (data: TypedArray): TypedArray => cast({ ...expected, data }, { dtype: 'float64' }).data;
  return createOrtBaseline(
    { ...node, inputs: [convertLayout(x, layout, 'NCHW')], outputs: mode === 'indices' ? 2 : 1 },
    {
      getValues: ([values]) => toFloat64(values),
      expected: toFloat64(convertLayout(expected, layout, 'NCHW').data),
      tolerance: getTolerance(x, mode),
    },
  );
}

/** In NHWC. The transposition is not timed. */
function createTensorFlowBaseline(x: Data, pooling: Pooling, mode: Mode, expected: Data): Promise<Baseline> {
  const { kernelShape, strides, pads, layout } = pooling;
  const extendTo2d = (list: readonly number[]): [number, number] => [1, ...list].slice(-2) as [number, number];
  const [top, left] = [0, ...pads.slice(kernelShape.length)].slice(-2);
  const padding = [0, top, left, 0].map((pad) => [pad, pad]) as tf.backend_util.ExplicitPadding;
  const shape = [x.shape[0], ...extendTo2d(getSpatialSizes(x.shape, layout)), getChannelCount(x, layout)];
  const pool = mode === 'average' ? tf.avgPool : tf.maxPool;
  return createTfjsBaseline(
    [{ ...convertLayout(x, layout, 'NHWC'), shape }],
    (image) => pool(image as tf.Tensor4D, extendTo2d(kernelShape), extendTo2d(strides), padding),
    { expected: convertLayout(expected, layout, 'NHWC').data, tolerance: getTolerance(x, mode) },
  );
}

/** `dilate` or `blur`, in NHWC. The transposition is not timed. `blur` counts padding, which is the same work. */
async function createOpenCvBaseline(x: Data, pooling: Pooling, mode: Mode, expected: Data): Promise<Baseline> {
  const cv = await loadOpenCv();
  const { layout } = pooling;
  const [height, width] = getSpatialSizes(x.shape, layout);
  const [kernelHeight, kernelWidth] = pooling.kernelShape;
  const isFloat = x.dtype === 'float32';
  const type = (isFloat ? cv.CV_32FC1 : cv.CV_8UC1) + (getChannelCount(x, layout) - 1) * (cv.CV_8UC2 - cv.CV_8UC1);
  const [source, destination] = [new cv.Mat(height, width, type), new cv.Mat(height, width, type)];
  const kernel = cv.Mat.ones(kernelHeight, kernelWidth, cv.CV_8UC1);
  const [size, anchor] = [new cv.Size(kernelWidth, kernelHeight), new cv.Point(-1, -1)];
  const input = convertLayout(x, layout, 'NHWC').data as Float32Array;
  const out = input.slice();
  const compute = (): void =>
    mode === 'average'
      ? cv.blur(source, destination, size, anchor, cv.BORDER_CONSTANT)
      : cv.dilate(source, destination, kernel);
  const copyAndCompute = (): Float32Array | Uint8Array => {
    (isFloat ? source.data32F : source.data).set(input);
    compute();
    return isFloat ? destination.data32F : destination.data;
  };
  const run = (): TypedArray => copyAndCompute().slice();
  const result = mode === 'average' ? averagePool(x, { ...pooling, countIncludePad: true }) : expected;
  return {
    name: 'OpenCV.js',
    run,
    runWithOut: () => out.set(copyAndCompute()),
    runZeroCopy: compute,
    getValues: run,
    dispose: () => {
      for (const matrix of [source, destination, kernel]) matrix.delete();
    },
    expected: convertLayout(result, layout, 'NHWC').data,
    tolerance: getTolerance(x, mode),
  };
}

/** Every baseline that supports `pooling`. `expected` is tensorlane's result. */
export function createPoolingBaselines(
  x: Data,
  pooling: Pooling,
  mode: Mode,
  expected: Data,
): (Baseline | Promise<Baseline>)[] {
  const { kernelShape, dilations, layout } = pooling;
  const is2d = mode !== 'indices' && kernelShape.length <= 2 && dilations[0] === 1;
  const isImageFilter = is2d && kernelShape.length === 2 && x.shape[0] === 1 && `${x.shape}` === `${expected.shape}`;
  const baselines: (Baseline | Promise<Baseline>)[] = [];
  if (isImageFilter && /float32|uint8/.test(x.dtype) && getChannelCount(x, layout) <= MAX_OPENCV_CHANNELS) {
    baselines.push(createOpenCvBaseline(x, pooling, mode, expected));
  }
  if (expected.data.length * countElements(kernelShape) > MAX_VISIT_COUNT) return baselines;
  if (x.dtype !== 'float16') baselines.push(createJavaScriptBaseline(x, pooling, mode));
  if (/float|int8/.test(x.dtype)) baselines.push(createOnnxRuntimeBaseline(x, pooling, mode, expected));
  if (is2d && x.dtype === 'float32') baselines.push(createTensorFlowBaseline(x, pooling, mode, expected));
  return baselines;
}
