// The tensor ops over their dtypes, layouts, axes and options, on about `count` elements.
import * as tensorlane from 'tensorlane';
import type { Data } from '../harness/case.js';
import { createRandomTensor } from '../harness/data.js';
import { crossCalls, crossVariants, type Variant } from './variant.js';

const FLOATS = ['float32', 'float64', 'float16'] as const;
const NUMERIC = [...FLOATS, 'int8', 'uint8', 'int16', 'uint16', 'int32', 'uint32', 'int64', 'uint64', 'bool'] as const;
const ONE_PER_ELEMENT_SIZE = ['uint8', 'float16', 'float32', 'float64'] as const;
const CODES = ['uint8', 'int8', 'int16', 'int32'] as const;
const LINEAR_CODES = ['uint8', 'int8', 'uint16', 'int16', 'uint4', 'int4'] as const;

const createSquareWindow = (k: number, s: number, p: number, otherOptions = {}) => ({
  kernelShape: [k, k],
  strides: [s, s],
  pads: [p, p, p, p],
  ...otherOptions,
});
const WINDOWS = [
  createSquareWindow(2, 2, 0),
  createSquareWindow(3, 2, 1),
  createSquareWindow(3, 1, 1),
  createSquareWindow(7, 1, 3),
];
const RARER_WINDOWS = [
  createSquareWindow(3, 3, 0, { ceilMode: true }),
  createSquareWindow(4, 4, 0),
  createSquareWindow(3, 1, 2, { dilations: [2, 2] }),
];
const withNhwcLayout = (windows: object[]) => windows.map((window) => ({ ...window, layout: 'NHWC' }));

const pooling = (['maxPool', 'maxPoolWithIndices', 'averagePool'] as const).flatMap((op) => [
  ...crossCalls(op, op === 'averagePool' ? FLOATS : NUMERIC, [[1, 4, 0, 0]], WINDOWS),
  ...crossCalls(op, ['float32'], [[1, 4, 0, 0]], RARER_WINDOWS),
  ...crossCalls(op, ['float32'], [[1, 0, 7, 7]], [...WINDOWS, createSquareWindow(7, 1, 0)]),
  ...crossCalls(
    op,
    FLOATS,
    [1, 3, 6, 32].map((depth) => [1, 0, 0, depth]),
    withNhwcLayout([...WINDOWS, ...RARER_WINDOWS]),
  ),
  ...crossCalls(
    op,
    ['float32'],
    [[1, 2, 0]],
    [2, 5, 100].flatMap((k) => [1, k].map((s) => ({ kernelShape: [k], strides: [s] }))),
  ),
  ...crossCalls(op, ['float32'], [[1, 2, 0, 0, 0]], [{ kernelShape: [3, 3, 3], autoPad: 'SAME_UPPER' }]),
]);

function createLinearOptions(x: Data, { axis, blockSize }: { axis: number; blockSize?: number }) {
  const blocked = x.shape.map((size, i) => (i === axis ? Math.ceil(size / (blockSize ?? 1)) : size));
  return { axis, blockSize, scale: createRandomTensor('float32', blockSize ? blocked : [x.shape[axis]], [0.02, 0.1]) };
}

const GRANULARITIES = [0, 1].flatMap((axis) => [{ axis }, { axis, blockSize: 4 }, { axis, blockSize: 32 }]);
const MATRICES = [
  [0, 0],
  [0, 3],
  [3, 0],
];
const quantization = [
  ...crossCalls(
    'quantize',
    FLOATS,
    [[0]],
    CODES.map((dtype) => ({ scale: 0.03, zeroPoint: 3, dtype })),
  ),
  ...crossCalls('dequantize', CODES, [[0]], [{ scale: 0.03, zeroPoint: 3 }]),
  ...crossCalls(
    'quantizeLinear',
    FLOATS,
    [[0]],
    LINEAR_CODES.map((dtype) => ({ scale: 0.03, dtype })),
  ),
  ...crossVariants('quantizeLinear', ['float32'], MATRICES, GRANULARITIES, (x, granularity) => {
    const options = createLinearOptions(x, granularity);
    return () => tensorlane.quantizeLinear(x, options);
  }),
  ...crossVariants('dequantizeLinear', [...LINEAR_CODES, 'int32'], MATRICES, GRANULARITIES, (x, granularity) => {
    const options = createLinearOptions(x, granularity);
    return () => tensorlane.dequantizeLinear(x, options);
  }),
  ...crossCalls('dynamicQuantizeLinear', FLOATS, [[0]], [{}]),
];

const MODES = ['constant', 'edge', 'reflect', 'wrap'];
const copies = [
  ...crossCalls(
    'cast',
    NUMERIC,
    [[0]],
    NUMERIC.map((dtype) => ({ dtype })),
  ),
  ...crossVariants(
    'fill',
    [...ONE_PER_ELEMENT_SIZE, 'int4'],
    [[0]],
    [0, 3],
    (x, value) => () => tensorlane.fill(x, value),
  ),
  ...crossCalls(
    'slidingWindow',
    ONE_PER_ELEMENT_SIZE,
    [[0]],
    [
      [2, 1],
      [5, 2],
      [3, 7],
      [2, 100],
      [40, 40],
      [400, 160],
    ].map(([width, step]) => ({ width, step })),
  ),
  ...crossCalls(
    'unfold',
    ONE_PER_ELEMENT_SIZE,
    MATRICES,
    [0, 1].flatMap((axis) => [1, 3].map((step) => ({ axis, width: 3, step }))),
  ),
  ...crossCalls(
    'pad',
    ONE_PER_ELEMENT_SIZE,
    MATRICES,
    MODES.map((mode) => ({ pads: [1, 1, 2, 2], mode })),
  ),
  ...crossCalls(
    'transpose',
    ONE_PER_ELEMENT_SIZE,
    [
      [0, 0, 0],
      [0, 0, 3],
      [5, 0, 0],
      [0, 2, 2],
    ],
    [
      [0, 2, 1],
      [1, 0, 2],
      [1, 2, 0],
      [2, 0, 1],
      [2, 1, 0],
    ].map((perm) => ({ perm })),
  ),
];

const MATRIX_SHAPES = [
  [0, 2],
  [0, 5],
  [0, 20],
  [0, 0],
  [2, 0],
];
const AXES = [{ axis: 0 }, { axis: 1 }];
const scores = [
  ...crossCalls('softmax', FLOATS, MATRIX_SHAPES, AXES),
  ...crossCalls('logSoftmax', FLOATS, MATRIX_SHAPES, AXES),
  ...crossCalls('argMax', NUMERIC, MATRIX_SHAPES, AXES),
  ...crossCalls(
    'topK',
    [...FLOATS, 'int8', 'int32', 'int64'],
    MATRIX_SHAPES,
    AXES.flatMap((axis) => [
      { ...axis, k: 2 },
      { ...axis, k: 1, largest: false },
    ]),
  ),
  ...crossCalls(
    'findPeaks',
    FLOATS,
    [
      [2, 0, 0],
      [0, 8, 8],
    ],
    [{}, { kernelSize: 7, threshold: 3.9 }, { maxPeaks: 10 }],
  ),
  ...crossVariants(
    'resizeArgMax',
    ['float32'],
    [
      [2, 0, 0],
      [20, 0, 0],
    ],
    [0.5, 1, 4],
    (x, factor) => {
      const side = Math.ceil(x.shape[1] * factor);
      return () => tensorlane.resizeArgMax(x, { width: side, height: side });
    },
  ),
  ...crossVariants(
    'decodeYolo',
    FLOATS,
    [
      [1, 5, 0],
      [1, 84, 0],
    ],
    [{ format: 'v8', scoreThreshold: 0.999 }],
    bindDecodeYolo,
  ),
  ...crossVariants(
    'decodeYolo',
    FLOATS,
    [
      [1, 0, 6],
      [1, 0, 85],
    ],
    [{ format: 'v5', scoreThreshold: 0.97 }],
    bindDecodeYolo,
  ),
  ...crossCalls(
    'ctcGreedyDecode',
    FLOATS,
    [
      [1, 0, 2],
      [1, 0, 5],
      [1, 0, 11],
      [0, 4, 30],
      [1, 0, 1000],
    ],
    [{}],
  ),
  ...crossVariants(
    'ctcDecoder.decode',
    FLOATS,
    [
      [0, 5],
      [0, 30],
      [0, 1000],
    ],
    [{}, { allow: '123' }],
    (x, options) => {
      const vocabulary = Array.from({ length: x.shape[1] }, (_, id) => `${id}`);
      const decoder = tensorlane.createCtcDecoder({ vocabulary, blankIndex: 0, input: 'logits' });
      return () => decoder.decode(x, options);
    },
  ),
];

const FILTERS = ['pillow-bilinear', 'pillow-bicubic', 'pillow-nearest', 'opencv-linear'] as const;
const IMAGE_OPTIONS: ({ zoom: number } & tensorlane.ImageToTensorOptions)[] = [
  ...FILTERS.flatMap((filter) => [0.1, 0.6, 1.7].map((zoom) => ({ zoom, filter }))),
  ...[
    {},
    { layout: 'NHWC' },
    { dtype: 'float16' },
    { dtype: 'uint8' },
    { channels: 'gray' },
    { background: [9, 9, 9] },
  ].map((options) => ({ zoom: 1, ...(options as tensorlane.ImageToTensorOptions) })),
];
const media = [
  ...crossVariants(
    'imageToTensor',
    ['uint8'],
    [1, 3, 4].map((depth) => [0, 0, depth]),
    IMAGE_OPTIONS,
    (x, { zoom, ...otherOptions }) => {
      const image = { data: x.data as Uint8Array, width: x.shape[0], height: x.shape[0] };
      const options = { ...otherOptions, width: Math.ceil(zoom * image.width) };
      return () => tensorlane.imageToTensor(image, options);
    },
  ),
  ...crossCalls(
    'melSpectrogram',
    ['float32', 'float64'],
    [[0]],
    [400, 441, 512, 1009].map((nFft) => ({ sampleRate: 16000, nFft, hopLength: nFft >> 2, nMels: 40 })),
  ),
  ...crossCalls('kaldiFbank', FLOATS, [[0]], [{}, { snipEdges: false }]),
];

/** Maps the values of x, from -4 to 4, to boxes in pixels and to scores from 0 to 1. */
function bindDecodeYolo(x: Data, options: { format: 'v5' | 'v8'; scoreThreshold: number }): () => unknown {
  const data = x.data as Float32Array;
  const rowLength = x.shape[2];
  for (let i = 0; i < data.length; i++) {
    const channel = options.format === 'v8' ? Math.floor(i / rowLength) : i % rowLength;
    data[i] = ((data[i] + 4) / 8) * (channel < 4 ? 640 : 1);
  }
  return () => tensorlane.decodeYolo(x, options);
}

export const VARIANTS: Variant[] = [...pooling, ...quantization, ...copies, ...scores, ...media];
