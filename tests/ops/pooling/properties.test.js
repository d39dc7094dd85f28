// maxPool, maxPoolWithIndices and averagePool against the reference implementation.
import { averagePool, maxPool, maxPoolWithIndices, outputShape } from 'tensorlane';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, createRandom, FLOAT_DTYPES, NUMERIC_DTYPES } from '../../support/random.js';
import { expectTensor, getValues } from '../../support/values.js';
import { computeMean, computeWindows, findFirstMaximum, getColumnMajorIndex } from './reference.js';

const TOLERANCES = { float16: { rtol: 1e-3, atol: 1e-4 }, float32: { rtol: 1e-6 }, float64: { rtol: 1e-14 } };

/** `usesVariant` selects `storageOrder: 1` and `countIncludePad`. */
function checkPooling(x, options, usesVariant) {
  const reference = computeWindows(x.shape, options);
  if (!reference) return expect(() => maxPool(x, options)).toThrow(RangeError);
  const { shape, windows } = reference;
  const values = getValues(x);
  const maxIndices = windows.map(({ indices }) => findFirstMaximum(values, indices));
  const maxima = maxIndices.map((index) => values[index]);
  expect(outputShape.maxPool(x.shape, options)).toEqual(shape);
  const pooled = runOnEveryMemoryKind([x], (input, out) => maxPool(input, { ...options, out }));
  expectTensor(pooled, x.dtype, shape, maxima);

  const storageOrder = options.layout !== 'NHWC' && usesVariant ? 1 : 0;
  const indexed = runOnEveryMemoryKind([x], (input) => maxPoolWithIndices(input, { ...options, storageOrder }));
  const expectedIndices = storageOrder ? maxIndices.map((index) => getColumnMajorIndex(x.shape, index)) : maxIndices;
  expectTensor(indexed.values, x.dtype, shape, maxima);
  expectTensor(indexed.indices, 'int32', shape, expectedIndices);

  if (!FLOAT_DTYPES.includes(x.dtype)) return;
  const averages = runOnEveryMemoryKind([x], (input, out) =>
    averagePool(input, { ...options, countIncludePad: usesVariant, out }),
  );
  const means = windows.map((window) => computeMean(values, window, usesVariant));
  expectTensor(averages, x.dtype, shape, means, TOLERANCES[x.dtype]);
}

function createRandomPooling(random) {
  const { pickOne, nextInt, nextBoolean } = random;
  const rank = pickOne([1, 2, 2, 3]);
  const sizes = Array.from({ length: rank }, () => nextInt(1, [70, 18, 6][rank - 1]));
  const kernelShape = sizes.map((size) => pickOne([1, 2, 2, 3, 3, 4, 5, size, nextInt(1, size + 1)]));
  const autoPad = pickOne(['NOTSET', 'NOTSET', 'NOTSET', 'SAME_UPPER', 'SAME_LOWER', 'VALID']);
  const options = {
    kernelShape,
    strides: sizes.map(() => pickOne([1, 1, 2, 2, 3, 5])),
    dilations: sizes.map(() => pickOne([1, 1, 1, 2, 3])),
    pads:
      autoPad === 'NOTSET' && nextBoolean()
        ? [...kernelShape, ...kernelShape].map((k) => nextInt(0, k - 1))
        : undefined,
    autoPad,
    ceilMode: nextBoolean(),
    layout: pickOne(['NCHW', 'NHWC']),
  };
  const channelCount = pickOne([1, 2, 3, 4, 5, 17]);
  return { options, shape: options.layout === 'NCHW' ? [2, channelCount, ...sizes] : [1, ...sizes, channelCount] };
}

function createOptions(size, stride, pad, overrides) {
  return { kernelShape: [size, size], strides: [stride, stride], pads: [pad, pad, pad, pad], ...overrides };
}

test.each(NUMERIC_DTYPES)('any pooling of %s', (dtype) => {
  checkProperty(dtype === 'float32' ? 100 : 15, (random) => {
    const { shape, options } = createRandomPooling(random);
    const x = random.tensor(dtype, shape, { spread: random.pickOne([1, 100]), special: random.pickOne([0, 0, 0.02]) });
    checkPooling(x, options, random.nextBoolean());
  });
});

test.each([
  ['float32', 'NCHW', 300],
  ['float32', 'NHWC', 80],
  ['float16', 'NCHW', 50],
  ['uint8', 'NCHW', 50],
])('small windows of %s in %s, at any width and padding', (dtype, layout, runCount) => {
  checkProperty(runCount, (random) => {
    const { nextInt, pickOne } = random;
    const size = pickOne([2, 2, 3, 3, 3, 4, 5]);
    const stride = size > 3 ? pickOne([1, size]) : pickOne([1, 1, 2, 2, 3]);
    const kernelShape = [pickOne([size, size, size, 1]), size];
    const options = {
      kernelShape,
      strides: [pickOne([stride, stride, 1, 2]), stride],
      pads: [...kernelShape, ...kernelShape].map((extent) => pickOne([0, 0, extent >> 1, extent >> 1, extent - 1])),
      ceilMode: random.nextBoolean(),
      layout,
    };
    const channelCount = pickOne([2, 3, 4, 6, 8, 13]);
    const minWidth = Math.ceil((64 * stride) / channelCount);
    const shape =
      layout === 'NCHW'
        ? [1, 2, nextInt(1, 8), nextInt(1, 50)]
        : [1, nextInt(1, 8), minWidth + nextInt(0, 5), channelCount];
    checkPooling(random.tensor(dtype, shape, { special: pickOne([0, 0, 0, 0.02]) }), options, random.nextBoolean());
  });
});

test('centered windows at any width', () => {
  checkProperty(60, (random) => {
    const size = random.pickOne([3, 3, 5]);
    const x = random.tensor('float32', [1, 3, random.nextInt(1, 7), random.nextInt(1, 40)]);
    checkPooling(x, createOptions(size, 1, size >> 1), random.nextBoolean());
  });
});

test('windows of 2 by 2 by 2', () => {
  checkProperty(20, (random) => {
    const { nextInt, pickOne } = random;
    const shape = [1, 2, pickOne([2, 4, 5]), nextInt(2, 7), nextInt(8, 30)];
    const options = { kernelShape: [2, 2, 2], strides: [2, pickOne([1, 2, 2]), 2], ceilMode: random.nextBoolean() };
    checkPooling(random.tensor('float32', shape, { special: pickOne([0, 0, 0.02]) }), options, random.nextBoolean());
  });
});

test('global pooling of any plane size', () => {
  checkProperty(40, (random) => {
    const kernelShape = [random.nextInt(1, 12), random.nextInt(1, 12)];
    const x = random.tensor('float32', [1, random.nextInt(1, 11), ...kernelShape], {
      special: random.pickOne([0, 0, 0.01]),
    });
    checkPooling(x, { kernelShape }, false);
  });
});

test('wide windows at stride 1 over long rows', () => {
  checkProperty(30, (random) => {
    const { nextInt, pickOne } = random;
    const kernelShape = [pickOne([1, 2, 9]), nextInt(6, 34)];
    const pads = [...kernelShape, ...kernelShape].map((extent) => pickOne([0, extent >> 1, extent - 1]));
    const shape = [1, kernelShape[0] + nextInt(0, 2), nextInt(170, 190), pickOne([1, 1, 2, 3])];
    const x = random.tensor('float32', shape, { special: pickOne([0, 0, 0, 0.002]) });
    checkPooling(x, { kernelShape, pads, layout: 'NHWC' }, random.nextBoolean());
  });
});

test.each(['NCHW', 'NHWC'])('the average of a constant integer in %s is exact', (layout) => {
  const shape = layout === 'NCHW' ? [1, 1, 12, 150] : [1, 12, 150, 3];
  for (const value of [1, 7, 127, 255]) {
    const x = { data: new Float32Array(shape[1] * shape[2] * shape[3]).fill(value), shape };
    for (const size of [2, 3, 5, 7]) {
      const { data } = averagePool(x, createOptions(size, 1, size >> 1, { layout }));
      expect(new Set(data)).toEqual(new Set([value]));
    }
  }
});

describe.each([
  ['NCHW', [1, 1, 9, 11]],
  ['NCHW', [1, 2, 6, 21]],
  ['NHWC', [1, 4, 67, 3]],
  ['NHWC', [1, 6, 9, 22]],
])('a single NaN in %s of shape %j', (layout, shape) => {
  test.each([
    [2, 1, 0],
    [2, 2, 0],
    [3, 1, 0],
    [3, 1, 1],
    [3, 2, 0],
    [3, 2, 1],
    [3, 3, 0],
    [5, 1, 1],
    [5, 1, 2],
    [9, 1, 4],
  ])('reaches exactly its windows, for kernel %i, stride %i and padding %i', (size, stride, pad) => {
    const options = createOptions(size, stride, pad, { layout });
    const x = createRandom(9).tensor('float32', shape);
    const { windows } = computeWindows(shape, options);
    for (let index = 0; index < x.data.length; index += layout === 'NHWC' ? 7 : 1) {
      const { data } = maxPool({ ...x, data: x.data.with(index, Number.NaN) }, options);
      expect(windows.findIndex(({ indices }, i) => indices.includes(index) !== Number.isNaN(data[i]))).toBe(-1);
    }
  });
});

test.each(['NCHW', 'NHWC'])('signed zeros, NaN and rounding in %s do not depend on the memory kind', (layout) => {
  const random = createRandom(5);
  const shape = [1, 47, 47, 47];
  const zeros = random.tensor('float32', shape);
  zeros.data = zeros.data.map((value) => value * 0).with(-1, Number.NaN);
  const fractions = { ...zeros, data: zeros.data.map(random.nextFloat) };
  for (const stride of [1, 2]) {
    const options = createOptions(3, stride, 1, { layout });
    runOnEveryMemoryKind([zeros], (input, out) => maxPool(input, { ...options, out }));
    runOnEveryMemoryKind([fractions], (input, out) => averagePool(input, { ...options, out }));
  }
});

test.each([
  ['many small planes', [1, 700, 7, 7], createOptions(3, 2, 1)],
  ['bands of one plane', [1, 1, 260, 131], createOptions(3, 1, 1)],
  ['bands of pixels', [1, 37, 45, 24], createOptions(3, 2, 1, { layout: 'NHWC', ceilMode: true })],
  ['2 by 2 over odd planes', [1, 3, 33, 37], createOptions(2, 2, 0)],
  ['4 elements at stride 4', [1, 3, 203], { kernelShape: [4], strides: [4] }],
  ['tall bands of pixels', [1, 23, 27, 70], createOptions(3, 1, 0, { layout: 'NHWC' })],
  ['bands of RGB pixels', [1, 121, 101, 3], createOptions(2, 2, 0, { layout: 'NHWC', ceilMode: true })],
  ['large windows', [1, 1, 40, 45], createOptions(19, 1, 9)],
  [
    'large dilated windows',
    [1, 40, 9, 5],
    { kernelShape: [17, 1], dilations: [2, 1], pads: [16, 0, 16, 0], layout: 'NHWC' },
  ],
  ['a window decomposed three times', [1, 1, 700], { kernelShape: [207], pads: [100, 3] }],
  ['long rows of wide windows', [1, 1, 2, 5000], { kernelShape: [2, 13], pads: [0, 6, 0, 6] }],
  ['RGB pixels at stride 3', [1, 20, 100, 3], createOptions(3, 3, 1, { layout: 'NHWC' })],
  ['rows skipped by the stride', [1, 2, 20, 40], createOptions(3, 2, 1, { strides: [4, 2] })],
  ['2 by 2 over long rows', [1, 1, 11, 531], createOptions(2, 2, 0, { ceilMode: true })],
  ['3 by 3 over long rows', [1, 2, 9, 514], createOptions(3, 2, 0)],
  ['one long row', [1, 1, 40_001], { kernelShape: [3], strides: [2], pads: [1, 1] }],
  ['rows longer than a tile', [1, 1, 3, 70_000], { kernelShape: [3, 2], strides: [1, 9], pads: [1, 1, 0, 0] }],
  ['a window larger than a tile', [1, 2, 190, 181], { kernelShape: [190, 181] }],
  ['a window of pixels larger than a tile', [1, 40, 30, 33], { kernelShape: [40, 30], layout: 'NHWC' }],
  ['a few windows that are mostly padding', [1, 2, 5], { kernelShape: [900], strides: [70], pads: [899, 899] }],
])('%s', (_, shape, options) => {
  const random = createRandom(shape.at(-1));
  const x = random.tensor('float32', shape);
  checkPooling(x, options, false);
  x.data[x.data.length - 1] = Number.NaN;
  x.data[x.data.length >> 2] = Infinity;
  checkPooling(x, options, true);
});
