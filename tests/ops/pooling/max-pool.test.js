import { full, maxPool, maxPoolWithIndices, outputShape, tensor } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { expectTensor } from '../../support/values.js';
import { createLine, createPlane, createRamp, generatePlane } from './inputs.js';

const INT32_MAX = 2 ** 31 - 1;
const createScattered = (min) => generatePlane([6, 7], (i) => min + ((13 * i) % 21));
const SCATTERED_MAXIMA = Array(4).fill([20, 20, 19, 18, 17, 16]).flat();
const SIGNAL = [1, 2, 2, 3, 2, 2, 2, 4, 1, 5, 2, 6];
const GRID = createPlane([4, 3], [3, 1, 2, 1, 1, 1, 2, 3, 4, 4, 1, 2]);
const NEGATIVES = createPlane([4, 4], [4, 6, 7, 3, 2, -3, 3, -7, 0, 3, -4, 5, 6, 6, -6, -1]);
const UNEVEN = [
  1, 2, 3, 3, 3, 5, 6, 7, 7, 7, 9, 10, 11, 11, 11, 13, 14, 15, 15, 15, 17, 18, 19, 19, 19, 17, 18, 19, 19, 19,
];
const RAMP_MAXIMA = [6, 7, 10, 11, 14, 15, 18, 19];
const kernelShape = [2, 3];

describe('maxPool', () => {
  test.each([
    ['1-D', createLine(SIGNAL, 'int32'), { kernelShape: [3] }, [10], [2, 3, 3, 3, 2, 4, 4, 5, 5, 6]],
    ['1-D, strided', createLine([...SIGNAL, 7], 'int32'), { kernelShape: [3], strides: [2] }, [6], [2, 3, 2, 4, 5, 7]],
    ['2-D', GRID, { kernelShape: [2, 2] }, [3, 2], [3, 2, 3, 4, 4, 4]],
    ['unequal strides', GRID, { kernelShape: [2, 2], strides: [2, 1] }, [2, 2], [3, 2, 4, 4]],
    ['negatives', NEGATIVES, { kernelShape: [2, 2], strides: [2, 2] }, [2, 2], [6, 7, 6, 5]],
    ['values from 0', createScattered(0), { kernelShape: [3, 2] }, [4, 6], SCATTERED_MAXIMA],
    [
      'values from -10',
      createScattered(-10),
      { kernelShape: [3, 2] },
      [4, 6],
      SCATTERED_MAXIMA.map((value) => value - 10),
    ],
    ['autoPad', createRamp(5, 4), { kernelShape, autoPad: 'VALID' }, [4, 2], RAMP_MAXIMA],
    ['ceilMode as 1', createRamp(5, 4), { kernelShape, ceilMode: 1 }, [4, 2], RAMP_MAXIMA],
    ['storageOrder', createRamp(5, 4), { kernelShape, storageOrder: 1 }, [4, 2], RAMP_MAXIMA],
    ['uneven pads', createRamp(5, 4), { kernelShape, pads: [1, 1, 1, 2] }, [6, 5], UNEVEN],
    ['4-D', createRamp(2, 2, 2, 3), { kernelShape: [2, 2, 1, 2] }, [1, 1, 2, 2], [19, 20, 22, 23]],
    [
      'ceilMode adds no window of padding',
      createLine([1, 2, 3, 4, 5]),
      { kernelShape: [2], strides: [2], pads: [1, 1], ceilMode: true },
      [3],
      [1, 3, 5],
    ],
    [
      'VALID ignores ceilMode',
      createLine([1, 2, 3]),
      { kernelShape: [2], strides: [2], autoPad: 'VALID', ceilMode: true },
      [1],
      [2],
    ],
    ['the largest kernel', createLine([1, 3, 2]), { kernelShape: [INT32_MAX], autoPad: 'SAME_LOWER' }, [3], [3, 3, 3]],
    [
      'the largest dilation',
      createLine([1, 3, 2]),
      { kernelShape: [2], dilations: [INT32_MAX], pads: [INT32_MAX, 0] },
      [3],
      [1, 3, 2],
    ],
    ['the largest stride', createLine([1, 3, 2]), { kernelShape: [2], strides: [INT32_MAX] }, [1], [3]],
  ])('%s', (_, x, options, sizes, values) => {
    expectTensor(maxPool(x, options), x.dtype, [1, 1, ...sizes], values);
  });

  test.each([0, 1, 2])('propagates a NaN at index %i', (index) => {
    const x = createLine([1, 2, 0].with(index, Number.NaN));
    expect([...maxPool(x, { kernelShape: [3] }).data]).toEqual([Number.NaN]);
  });

  test('orders every pair of adjacent float16 bit patterns', () => {
    const bits = Uint16Array.from({ length: 65_536 }, (_, i) => i);
    const x = { dtype: 'float16', shape: [1, 1, bits.length], data: bits };
    const widened = maxPool(tensor(x, { dtype: 'float32' }), { kernelShape: [2] });
    expectTensor(maxPool(x, { kernelShape: [2] }), 'float16', widened.shape, widened.data);
  });

  test('an empty batch gives an empty result', () => {
    expectTensor(maxPool(full([0, 2, 5, 4], 0), { kernelShape }), 'float32', [0, 2, 4, 2], []);
  });

  test.each([
    [{ kernelShape: undefined }, TypeError, /kernelShape.*undefined/],
    ...['kernelShape', 'strides', 'pads', 'dilations'].flatMap((name) => [
      [{ [name]: '' }, TypeError, new RegExp(`${name}.*string ""`)],
      [{ [name]: ['0'] }, TypeError, new RegExp(`${name}.*integer.*string "0"`)],
      [{ [name]: [3] }, RangeError, new RegExp(`${name}.*length ${name === 'pads' ? 4 : 2}.*length 1`)],
    ]),
    [{ strides: [1, 0] }, RangeError, /strides.*at least 1.*\[1, 0\]/],
    [{ pads: [0, -1, 0, 0] }, RangeError, /pads.*at least 0/],
    [{ autoPad: true }, TypeError, /autoPad.*boolean/],
    [{ autoPad: 'YES_PLEASE' }, RangeError, /NOTSET.*SAME_UPPER.*SAME_LOWER.*VALID.*YES_PLEASE/],
    [{ autoPad: 'VALID', pads: [0, 0, 0, 1] }, RangeError, /pads.*autoPad/],
    [{ ceilMode: null }, TypeError, /ceilMode.*null/],
    [{ ceilMode: 10 }, RangeError, /ceilMode.*10/],
    [{ ceil_mode: 1 }, TypeError, /ceil_mode.*ceilMode/],
    [{ storageOrder: null }, TypeError, /storageOrder.*null/],
    [{ storageOrder: 10 }, RangeError, /storageOrder.*10/],
    [{ storageOrder: 1, layout: 'NHWC' }, RangeError, /storageOrder.*NHWC/],
    [{ kernelShape: [6, 1] }, RangeError, /kernelShape.*axis 2.*6.*5/],
    [{ pads: [1, 1, 2, 2] }, RangeError, /must contain a non-padding element/],
    [{ dilations: [6, 1], pads: [3, 0, 3, 0] }, RangeError, /must contain a non-padding element/],
    [{ kernelShape: [INT32_MAX, 1], pads: [INT32_MAX - 1, 0, INT32_MAX - 1, 0] }, RangeError, /at most 2147483647/],
  ])('rejects %j', (options, ErrorClass, message) => {
    expectError(() => maxPool(createRamp(5, 4), { kernelShape, ...options }), ErrorClass, /^maxPool: /, message);
    expectError(() => outputShape.maxPool([1, 1, 5, 4], { kernelShape, ...options }), ErrorClass, message);
  });

  test('rejects other inputs', () => {
    expectError(() => maxPool(full([10, 10], 0), { kernelShape: [] }), RangeError, /at least 3.*rank 2/);
    expectError(() => maxPool([{}, null], { kernelShape: [] }), TypeError, /object/);
    expectError(() => maxPool('', { kernelShape: [] }), TypeError, /string/);
    expectError(() => maxPool(createLine([7]), { kernelShape: [2], pads: [1, 1], dilations: [2] }), RangeError, /pad/);
  });
});

describe('maxPoolWithIndices', () => {
  test.each([
    ['dilation with padding', [1, 9, 2], { pads: [1, 1], dilations: [2] }, [9, 2, 9], [1, 2, 1]],
    ['-Infinity has a valid index', [-Infinity, -Infinity], { pads: [1, 0] }, [-Infinity, -Infinity], [0, 0]],
    ['-0 and 0 tie', [-0, 0, -0], {}, [-0, 0], [0, 1]],
  ])('%s', (_, x, options, values, indices) => {
    for (const dtype of ['float32', 'float64']) {
      const result = maxPoolWithIndices(createLine(x, dtype), { kernelShape: [2], ...options });
      expect([[...result.values.data], [...result.indices.data]]).toEqual([values, indices]);
    }
  });
});
