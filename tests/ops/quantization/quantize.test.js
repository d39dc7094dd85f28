import { dequantize, quantize, tensor } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, NUMERIC_DTYPES, TILE_EDGES, VECTOR_EDGES } from '../../support/random.js';
import { expectTensor, getValues } from '../../support/values.js';
import { createNearTies, RANGES, saturate } from './reference.js';

const { abs, floor, fround, sign } = Math;
const DTYPES = ['uint8', 'int8', 'int16', 'int32'];

function referenceQuantize(x, { scale, zeroPoint = 0, dtype }) {
  const quotient = fround(fround(x) / fround(scale));
  if (Number.isNaN(quotient)) return saturate(zeroPoint, dtype);
  return saturate(fround(sign(quotient) * floor(abs(quotient) + 0.5) + zeroPoint), dtype);
}

function expectQuantized(x, options) {
  const result = runOnEveryMemoryKind([x], (input, out) => quantize(input, { ...options, out }));
  expectTensor(
    result,
    options.dtype,
    x.shape,
    getValues(x).map((value) => referenceQuantize(Number(value), options)),
  );
}

describe("Arm NN's documented cases", () => {
  const parameters = { scale: 0.02620004490017891, zeroPoint: 128 };

  test.each([
    ['uint8', 255],
    ['int8', 127],
    ['int16', 255],
    ['int32', 255],
  ])('a number to and from %s', (dtype, quantized) => {
    expect(quantize(3.3274056911468506, { ...parameters, dtype })).toBe(quantized);
    expect(dequantize(3, { ...parameters, dtype })).toBe(-3.275005578994751);
  });

  test('uint16 is rejected', () => {
    expectError(() => quantize(3.3274056911468506, { ...parameters, dtype: 'uint16' }), RangeError, 'uint16');
    expectError(() => dequantize(3, { ...parameters, dtype: 'uint16' }), RangeError, 'uint16');
  });

  test('a value outside its dtype is rejected', () => {
    expectError(() => dequantize(-1, { ...parameters, dtype: 'uint8' }), RangeError, 'range', 'uint8');
  });

  test.each(DTYPES.flatMap((dtype) => DTYPES.map((stored) => [dtype, stored])))('%s stored as %s', (dtype, stored) => {
    const maxValue = Math.min(RANGES[dtype][1], RANGES[stored][1]);
    const result = dequantize(tensor([maxValue], { dtype: stored }), { scale: 1, zeroPoint: 0, dtype });
    expectTensor(result, 'float32', [1], [fround(maxValue)]);
  });
});

describe('faults reported in other libraries', () => {
  test('overflow saturates with the correct sign, and NaN gives the zero point', () => {
    const x = Float32Array.of(...Array(19).fill(Infinity), ...Array(19).fill(2 ** 32), Number.NaN);
    expectTensor(
      quantize(x, { scale: 0.5, zeroPoint: 133, dtype: 'uint8' }),
      'uint8',
      [39],
      [...Array(38).fill(255), 133],
    );
  });

  test('unsigned dequantize does not wrap', () => {
    expectTensor(
      dequantize(Uint8Array.of(0, 127, 128, 255), { scale: 0.5, zeroPoint: 128 }),
      'float32',
      [4],
      [-64, -0.5, 0, 63.5],
    );
  });

  test('dequantize does not overflow', () => {
    expect(dequantize(Int32Array.of(2 ** 31 - 1), { scale: 1, zeroPoint: -(2 ** 31) }).data[0]).toBe(2 ** 32);
  });
});

describe.each(DTYPES)('%s', (dtype) => {
  const ZERO_POINTS = [0, 3, -128, 255, 2 ** 20, -(2 ** 20) - 1, 2 ** 24 + 1, 2 ** 31 - 1, -(2 ** 31)];

  test('quantize matches the reference at and near ties, for any zero point', () => {
    for (const zeroPoint of ZERO_POINTS) {
      checkProperty(8, (random) => {
        const scale = random.pickOne([0.1, 0.5, -3.7, 1e-41, 2e33, random.nextFloat()]);
        const [min, max] = RANGES[dtype];
        expectQuantized(
          createNearTies(random, 700, () => scale, min - zeroPoint, max - zeroPoint),
          { scale, zeroPoint, dtype },
        );
      });
    }
  });

  test('quantize matches the reference from every dtype, at the edges of vectors and tiles', () => {
    for (const length of [...VECTOR_EDGES, ...TILE_EDGES]) {
      checkProperty(length < 100 ? 3 : 1, (random) => {
        const x = random.tensor(random.pickOne(NUMERIC_DTYPES), [length], { special: 0.002 });
        expectQuantized(x, { scale: 0.3 + random.nextFloat(), zeroPoint: random.nextInt(-9, 130), dtype });
      });
    }
  });

  test('dequantize matches the reference', () => {
    for (const length of [...VECTOR_EDGES, ...TILE_EDGES]) {
      checkProperty(length < 100 ? 3 : 1, (random) => {
        const q = random.tensor(dtype, [length], { spread: 2 ** 28 });
        const options = { scale: random.nextFloat() - 0.3, zeroPoint: random.pickOne(ZERO_POINTS) };
        const result = runOnEveryMemoryKind([q], (input, out) => dequantize(input, { ...options, out }));
        expectTensor(
          result,
          'float32',
          [length],
          getValues(q).map((quantized) => fround(fround(quantized - options.zeroPoint) * fround(options.scale))),
        );
      });
    }
  });
});

test('one huge value among small ones saturates, at any magnitude', () => {
  for (let size = 200; size < 1e39; size *= 1.3) {
    const x = new Float32Array(64).fill(1).fill(-size, 5, 6).fill(size, 37, 38);
    const { data } = quantize(x, { scale: 1, dtype: 'int8' });
    expect([data[5], data[37]]).toEqual([-128, 127]);
  }
});

test('int32 rounds a tie away from zero at any magnitude, among small values', () => {
  for (let exponent = 1; exponent < 23; exponent++) {
    const tie = 2 ** exponent - 0.5;
    const x = new Float32Array(32).fill(-tie, 5, 6).fill(tie + 1, 21, 22);
    const { data } = quantize(x, { scale: 1, dtype: 'int32' });
    expect([data[5], data[21]]).toEqual([-(2 ** exponent), 2 ** exponent + 1]);
  }
});

test('a scale must be finite and non-zero in float32', () => {
  for (const scale of [0, 1e-60, 1e39, Infinity, Number.NaN])
    expectError(() => quantize([1], { scale, dtype: 'int8' }), RangeError, 'scale');
  expectError(() => dequantize(Int8Array.of(1), { scale: Infinity }), RangeError, 'scale', 'Infinity');
  expect(dequantize(Int8Array.of(1), { scale: 0 }).data[0]).toBe(0);
});

test('dequantize rejects an invalid value before it writes to `out`', () => {
  const out = new Float32Array(40_000).fill(7);
  for (const invalidValue of [1.5, 256, -1, Number.NaN]) {
    const q = new Float32Array(out.length).fill(invalidValue, -1);
    expectError(() => dequantize(q, { scale: 1, dtype: 'uint8', out }), RangeError, `${invalidValue} at index 39999`);
  }
  expect(out.every((value) => value === 7)).toBe(true);
  expectError(() => dequantize([1], { scale: 1 }), TypeError, 'dtype is required');
});
