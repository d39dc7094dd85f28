import { tensor, toArray } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { checkProperty, NUMERIC_DTYPES } from '../../support/random.js';
import { expectTensor, getValues } from '../../support/values.js';

describe('tensor', () => {
  test('infers one size of -1', () => {
    expect(tensor(new Int8Array(12), { shape: [2, -1, 3] }).shape).toEqual([2, 2, 3]);
    expect(tensor([], { shape: [-1, 3] }).shape).toEqual([0, 3]);
    expect(tensor(new Uint8Array(3), { shape: [-1, 2], dtype: 'int4' }).shape).toEqual([3, 2]);
  });

  test.each([
    [[-1, -1], /at most one size of -1/],
    [[-1, 4], /the data's 6 elements, received \[-1, 4\]/],
    [[-1, 0], /ambiguous/],
    [[-2, -3], /no negative size/],
  ])('rejects shape %j', (shape, pattern) => {
    expectError(() => tensor(new Int8Array(6), { shape }), RangeError, pattern);
  });

  test('converts a bare Uint16Array by value', () => {
    expect(toArray(tensor(Uint16Array.of(1, 300), { dtype: 'float16' }))).toEqual([1, 300]);
  });

  test('returns float16 as Float16Array', () => {
    for (const data of [[], 1, Float16Array.of(1), { dtype: 'float16', shape: [1], data: Uint16Array.of(0) }]) {
      expect(tensor(data, { dtype: 'float16' }).data[Symbol.toStringTag]).toBe('Float16Array');
    }
  });
});

describe('toArray', () => {
  test('round-trips through tensor', () => {
    checkProperty(60, (random) => {
      const shape = Array.from({ length: random.nextInt(0, 4) }, () => random.nextInt(1, 4));
      const x = random.tensor(random.pickOne(NUMERIC_DTYPES), shape);
      expectTensor(tensor(toArray(x), { dtype: x.dtype }), x.dtype, shape, getValues(x));
    });
  });

  test('throws before its arrays or bigints would exhaust the heap', () => {
    const shape = [2 ** 22, 1, 1, 1, 1, 1, 1, 1];
    expectError(() => toArray({ data: new Uint8Array(2 ** 22), shape }), RangeError, /bytes as nested arrays/);
    expectError(() => toArray({ data: new Uint8Array(0), shape: [2 ** 25, 0] }), RangeError, /bytes as nested arrays/);
    expectError(() => toArray(new BigInt64Array(2 ** 25)), RangeError, /bytes as nested arrays/);
  });
});
