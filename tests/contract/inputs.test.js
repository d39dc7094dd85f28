import { runInNewContext } from 'node:vm';
import { cast, quantize, softmax, tensor, topK } from 'tensorlane';
import { expectError } from '../support/errors.js';
import { expectTensor } from '../support/values.js';

describe('input forms', () => {
  const data = Float32Array.of(1, 2, 3, 4, 5, 6);

  test.each([
    ['a result', { dtype: 'float32', shape: [2, 3], data }],
    ['data and shape', { data, shape: [2, 3] }],
    ['data and dims in a typed array', { data, dims: Int32Array.of(2, 3), type: 'float32' }],
    ['plain data with a dtype', { data: [...data], shape: [2, 3], dtype: 'float32' }],
    ['contiguous strides', { data, shape: [2, 3], stride: [3, 1], strides: [3, 1], offset: 0 }],
    ['methods named like strides', { data, dims: [2, 3], stride() {}, offset() {} }],
    [
      'accessors on a prototype',
      Object.create({
        get data() {
          return data;
        },
        get dims() {
          return [2, 3];
        },
      }),
    ],
    ['another realm', runInNewContext('({ data: Float32Array.of(0, 1, 2, 3, 4, 5, 6).subarray(1), shape: [2, 3] })')],
  ])('%s', (_, x) => {
    expectTensor(tensor(x), 'float32', [2, 3], [...data]);
  });

  test.each([
    ['a Buffer', Buffer.from([1, 2]), 'uint8', [2], [1, 2]],
    ['a Uint8ClampedArray', Uint8ClampedArray.of(1, 2), 'uint8', [2], [1, 2]],
    ['numbers', [[0.1], [2]], 'float64', [2, 1], [0.1, 2]],
    ['typed rows', [Int8Array.of(1), Int8Array.of(2)], 'float64', [2, 1], [1, 2]],
    ['bigints', [-(2n ** 63n)], 'int64', [1], [-(2n ** 63n)]],
    ['booleans', [true, false], 'bool', [2], [1, 0]],
    ['strings', [['a', '']], 'string', [1, 2], ['a', '']],
    ['an empty array', [], 'float64', [0], []],
    ['empty rows', [[], []], 'float64', [2, 0], []],
    ['one value', 2.5, 'float64', [], [2.5]],
  ])('%s', (_, x, dtype, shape, values) => {
    expectTensor(tensor(x), dtype, shape, values);
  });

  test.each([
    ['array', [1, 2], 'float64'],
    ['generic', [1, 2], 'float64'],
    ['buffer', Buffer.from([1, 2]), 'uint8'],
    ['uint8_clamped', Uint8ClampedArray.of(1, 2), 'uint8'],
    ['bigint64', BigInt64Array.of(1n, 2n), 'int64'],
    ['biguint64', BigUint64Array.of(1n, 2n), 'uint64'],
  ])("ndarray's dtype %s", (dtype, array, expectedDType) => {
    const x = tensor({ data: array, shape: [2], stride: [1], offset: 0, dtype });
    expectTensor(x, expectedDType, [2], [...array]);
  });

  const cyclic = [];
  cyclic.push(cyclic);

  test.each([
    ['ragged arrays', [[1, 2], [3]], RangeError, /tensor: data\[1\].*length 2.*length 1/],
    ['a number in place of a row', [[1], 2], RangeError, 'data[1]'],
    ['a row in place of a number', [1, [2]], RangeError, 'data[1]'],
    [
      'mixed leaves',
      [
        [1, 2],
        [3, '4'],
      ],
      TypeError,
      /data\[1\]\[1\].*string "4"/,
    ],
    ['holes', new Array(2 ** 30), TypeError, 'undefined'],
    ['a cycle', cyclic, RangeError, 'rank'],
    ['a bigint beyond int64', [2n ** 63n], RangeError, 'int64'],
    ['a DataView', new DataView(data.buffer), TypeError, 'DataView'],
    ['an object with no data', { shape: [1] }, TypeError, 'object'],
    ['no shape', { data }, TypeError, 'shape'],
    ['a shape of another size', { data, shape: [2, 2] }, RangeError, /4.*\[2, 2\].*6/],
    ['negative sizes', { data, shape: [-2, -3] }, RangeError, 'negative'],
    ['rank 9', { data, shape: [6, 1, 1, 1, 1, 1, 1, 1, 1] }, RangeError, 'rank'],
    ['an unknown dtype', { data, shape: [6], dtype: 'bfloat16' }, TypeError, 'bfloat16'],
    ["a dtype that is not the array's", { data, shape: [6], dtype: 'int32' }, TypeError, /int32.*Float32Array/],
    ['transposed strides', { data, shape: [2, 3], stride: [1, 2] }, RangeError, 'contiguous'],
    [
      'a TensorFlow.js tensor',
      { shape: [6], dtype: 'float32', data() {}, dataSync() {} },
      TypeError,
      'await data.data()',
    ],
    ['a Jimp image', { bitmap: { data, width: 1, height: 1 } }, TypeError, 'data.bitmap'],
    ['an offset', { data, shape: [6], offset: 1 }, RangeError, 'offset'],
  ])('rejects %s', (_, x, ErrorClass, pattern) => {
    expectError(() => tensor(x), ErrorClass, pattern);
  });
});

describe('float16', () => {
  const bits = Uint16Array.of(0x3c00, 0x4000);

  test('results are numbers, and are valid inputs', () => {
    expect(topK(Float16Array.of(1, 2), { k: 1 }).values.data).toEqual(Float16Array.of(2));
    expect(cast(cast([0.75], { dtype: 'float16' }), { dtype: 'float32' }).data[0]).toBe(0.75);
  });

  test('a Uint16Array is bit patterns only in a tensor labelled float16', () => {
    expect(tensor({ data: bits, shape: [2], dtype: 'float16' }).data).toEqual(Float16Array.of(1, 2));
    expect(tensor(Uint16Array.of(1, 300), { dtype: 'float16' }).data).toEqual(Float16Array.of(1, 300));
    const out = { data: new Uint16Array(2), shape: [2], dtype: 'float16' };
    expect(cast([1, 2], { dtype: 'float16', out }).data).toBe(out.data);
    expect(out.data).toEqual(bits);
    expectError(() => cast([1, 2], { dtype: 'float16', out: out.data }), TypeError, 'float16', 'uint16');
  });
});

test('`out` is returned itself, whatever its class', () => {
  for (const out of [new Uint8ClampedArray(2), Buffer.alloc(2)]) {
    expect(quantize([1, 2], { scale: 1, dtype: 'uint8', out }).data).toBe(out);
  }
});

test.each([
  ['temperature', undefined],
  ['dim', undefined],
  ['k', undefined],
  ['axes', 'axis'],
  ['Axis', 'axis'],
])('the unknown option %s suggests %s', (key, suggestion) => {
  const pattern = suggestion ? `did you mean ${suggestion}?` : /in options\. Known: axis, out$/;
  expectError(() => softmax([1], { [key]: 2 }), TypeError, pattern);
});
