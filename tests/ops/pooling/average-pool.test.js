import { averagePool, full, outputShape, tensor } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { createLine, createRamp } from './inputs.js';

describe('averagePool', () => {
  test('countIncludePad counts padding, but not ceilMode overhang', () => {
    const options = { kernelShape: [3], strides: [3], pads: [1, 1], ceilMode: true };
    expect([...averagePool(createLine([3, 6, 1, 2, 3, 8]), options).data]).toEqual([4.5, 2, 8]);
    expect([...averagePool(createLine([3, 6, 1, 2, 3, 8]), { ...options, countIncludePad: true }).data]).toEqual([
      3, 2, 4,
    ]);
  });

  test('float16 gives a Float16Array', () => {
    const { data } = averagePool(tensor([[[0.5, 1]]], { dtype: 'float16' }), { kernelShape: [2] });
    expect([data[Symbol.toStringTag], data[0]]).toEqual(['Float16Array', 0.75]);
  });

  test('a sum may exceed the range of float32', () => {
    expect([...averagePool(createLine([2 ** 127, 2 ** 127, 0]), { kernelShape: [2] }).data]).toEqual([
      2 ** 127,
      2 ** 126,
    ]);
  });

  test('a huge value affects only its own windows', () => {
    const x = full([1, 1, 100, 8], 1);
    x.data[0] = 1e30;
    expect(new Set(averagePool(x, { kernelShape: [31, 1] }).data.slice(1))).toEqual(new Set([1]));
  });

  test.each([
    [[1, 1, 300_000], 'NCHW'],
    [[1, 300_000, 4], 'NHWC'],
  ])('a long window over %j has a small rounding error', (shape, layout) => {
    const { data } = averagePool(full(shape, 0.1), { kernelShape: [300_000], layout });
    expect(Math.abs(data[0] / 0.1 - 1)).toBeLessThan(1e-6);
  });

  test('rejects integers and an invalid countIncludePad', () => {
    expectError(() => averagePool(createRamp(5, 4), { kernelShape: [2, 3] }), TypeError, /dtype.*int32/);
    const options = { kernelShape: [1], countIncludePad: 'yes' };
    expectError(() => averagePool(createLine([1]), options), TypeError, /countIncludePad.*string/);
    expectError(() => outputShape.averagePool([1, 1, 1], options), TypeError, /countIncludePad.*string/);
  });
});
