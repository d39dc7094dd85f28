import { dequantizeLinear, dynamicQuantizeLinear, quantizeLinear, tensor } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, countElements, TILE_EDGES, VECTOR_EDGES } from '../../support/random.js';
import { expectTensor, getValues, roundToEven, roundToFloat16 } from '../../support/values.js';
import { createNearTies, RANGES, saturate } from './reference.js';

const { ceil, floor, fround } = Math;

function referenceQuantize(x, scale, zeroPoint, dtype) {
  const quotient = fround(x / scale);
  return saturate(Number.isNaN(quotient) ? zeroPoint : roundToEven(quotient) + zeroPoint, dtype);
}

/** Random parameters for a layout, and a function from an element's index to its scale and zero point. */
function createParameters(random, dtype, scaleDType, { shape, axis, blockSize }) {
  const axisSize = shape.at(axis ?? 0);
  const innerSize = countElements(shape.slice((((axis ?? 0) + shape.length) % shape.length) + 1));
  const blockCount = ceil(axisSize / blockSize);
  const parameterShape = axis === undefined ? [] : blockSize ? shape.with(axis, blockCount) : [axisSize];
  const createParameter = (value, type) => {
    const actualShape = random.nextInt(0, 6) === 6 ? [1] : parameterShape;
    return tensor(Array.from({ length: countElements(actualShape) }, value), { shape: actualShape, dtype: type });
  };
  const scale = createParameter(() => 0.05 + random.nextFloat(), scaleDType);
  const [min, max] = RANGES[dtype];
  const zeroPoint = createParameter(() => min + floor(random.nextFloat() * (max - min + 1)), dtype);
  const [scales, zeroPoints] = [getValues(scale), getValues(zeroPoint)];
  const getParameters = (index) => {
    const position = floor(index / innerSize) % axisSize;
    const parameterIndex = blockSize
      ? (floor(index / innerSize / axisSize) * blockCount + floor(position / blockSize)) * innerSize +
        (index % innerSize)
      : position;
    return [scales[parameterIndex % scales.length], zeroPoints[parameterIndex % zeroPoints.length]];
  };
  return { scale, zeroPoint, getParameters };
}

const LAYOUTS = [
  { shape: [1031] },
  { shape: [3, 5, 7], axis: 1 },
  { shape: [6001, 3], axis: -1 },
  { shape: [2, 3, 3001], axis: 1 },
  { shape: [67, 301], axis: 0 },
  { shape: [2, 200, 3], axis: 1 },
  { shape: [2, 16_411], axis: 1 },
  { shape: [5, 96], axis: 1, blockSize: 32 },
  { shape: [3, 701], axis: 1, blockSize: 300 },
  { shape: [3, 11_111], axis: 1, blockSize: 2 },
  { shape: [2, 7, 37], axis: 1, blockSize: 3 },
  { shape: [3, 9001], axis: 0, blockSize: 2 },
  { shape: [2, 301, 3], axis: 1, blockSize: 100 },
  { shape: [11_001, 3], axis: 0, blockSize: 2 },
  { shape: [4, 5], axis: 1, blockSize: 2 ** 31 - 1 },
  { shape: [4, 0], axis: 0 },
];

describe.each(Object.keys(RANGES))('%s', (dtype) => {
  if (dtype !== 'int32') {
    test('quantizeLinear matches the reference at and near ties, in every layout', () => {
      for (const { shape, axis, blockSize } of LAYOUTS) {
        checkProperty(countElements(shape) < 5000 ? 3 : 1, (random) => {
          const { scale, zeroPoint, getParameters } = createParameters(random, dtype, 'float32', {
            shape,
            axis,
            blockSize,
          });
          const span = RANGES[dtype][1] - RANGES[dtype][0];
          const x = { ...createNearTies(random, countElements(shape), (i) => getParameters(i)[0], -span, span), shape };
          const result = runOnEveryMemoryKind([x, scale, zeroPoint], (input, scales, zeroPoints, out) =>
            quantizeLinear(input, { scale: scales, zeroPoint: zeroPoints, axis, blockSize, out }),
          );
          expectTensor(
            result,
            dtype,
            shape,
            getValues(x).map((value, i) => referenceQuantize(value, ...getParameters(i), dtype)),
          );
        });
      }
    });
  }

  test('dequantizeLinear matches the reference in every layout', () => {
    for (const { shape, axis, blockSize } of LAYOUTS) {
      checkProperty(countElements(shape) < 5000 ? 3 : 1, (random) => {
        const resultDType = shape[0] % 2 === 0 ? 'float16' : 'float32';
        const { scale, zeroPoint, getParameters } = createParameters(random, dtype, resultDType, {
          shape,
          axis,
          blockSize,
        });
        const q = random.tensor(dtype, shape, { spread: 2 ** 28 });
        const result = runOnEveryMemoryKind([q, scale, zeroPoint], (input, scales, zeroPoints, out) =>
          dequantizeLinear(input, { scale: scales, zeroPoint: zeroPoints, axis, blockSize, out }),
        );
        const values = getValues(q).map((quantized, i) =>
          fround(fround(quantized - getParameters(i)[1]) * getParameters(i)[0]),
        );
        expectTensor(result, resultDType, shape, resultDType === 'float16' ? values.map(roundToFloat16) : values);
      });
    }
  });
});

describe('faults reported in other libraries', () => {
  test('ties go to even before the zero point', () => {
    expectTensor(quantizeLinear([0.25, 0.75, 1.25, 1.75], { scale: 0.5, zeroPoint: 1 }), 'uint8', [4], [1, 3, 3, 5]);
  });

  test.each([19, 100])('it divides, and does not multiply (%i values)', (count) => {
    expectTensor(
      quantizeLinear([...Array(count).fill(1.55), 0.35], { scale: 0.1 }),
      'uint8',
      [count + 1],
      [...Array(count).fill(15), 4],
    );
  });
});

test('plain numbers give plain numbers', () => {
  expect(quantizeLinear(-1.25, { scale: 0.5, dtype: 'int4' })).toBe(-2);
  expect(dequantizeLinear(-2, { scale: tensor(0.5, { dtype: 'float16' }), zeroPoint: 1 })).toBe(-1.5);
  expect(dynamicQuantizeLinear(255)).toEqual({ values: 255, scale: 1, zeroPoint: 0 });
});

test('invalid parameters are rejected', () => {
  const x = tensor(new Float32Array(12), { shape: [3, 4] });
  const expectInvalid = (options, ...expected) => expectError(() => quantizeLinear(x, options), ...expected);
  expectInvalid({ scale: [1, 1, 1] }, RangeError, 'scale', '[4]', '[3]');
  expectInvalid({ scale: 1, zeroPoint: [1, 1], axis: 0 }, RangeError, 'zeroPoint', '[3]', '[2]');
  expectInvalid({ scale: [[1], [1], [1]], blockSize: 3 }, RangeError, '[3, 2]', '[3, 1]');
  expectInvalid({ scale: [1, 1, 1], axis: 2 }, RangeError, 'axis', 'received 2');
  expectInvalid({ scale: 1, blockSize: -1 }, RangeError, 'blockSize');
  expectInvalid({ scale: [1, 1, 0, 1] }, RangeError, 'scale', 'zero');
  expectInvalid({ scale: [1, 1, 1, 1e39] }, RangeError, 'scale', '1e+39');
  expectInvalid({ scale: 1, zeroPoint: 8, dtype: 'int4' }, RangeError, 'zeroPoint', 'int4', '8');
  expectInvalid({ scale: 1, zeroPoint: Int8Array.of(0, 0, 0, -1), dtype: 'uint8' }, RangeError, 'zeroPoint', '-1');
  expectInvalid({ scale: 1, zeroPoint: 0.5 }, TypeError, 'zeroPoint', '0.5');
  expectInvalid({ scale: 1, zeroPoint: [0, 0.5, 0, 0] }, TypeError, 'zeroPoint[1]', '0.5');
  expectInvalid({ scale: 1, zeroPoint: Int32Array.of(0) }, TypeError, 'dtype is required');
  expectError(() => dequantizeLinear(x, { scale: 1 }), TypeError, 'float32');
  expectError(() => dequantizeLinear(Uint8Array.of(1), { scale: 1, zeroPoint: 256 }), RangeError, 'zeroPoint');
  expectError(() => dequantizeLinear([1, 2.5], { scale: [1, 2], axis: 0 }), RangeError, '2.5');
});

describe('dynamicQuantizeLinear', () => {
  test('matches the reference, for extremes at any index', () => {
    for (const length of [...VECTOR_EDGES, ...TILE_EDGES, 140_000]) {
      checkProperty(length < 100 ? 3 : 1, (random) => {
        const x = random.tensor('float32', [length]);
        for (const extreme of [-300, 400]) x.data[random.nextInt(0, length)] = extreme * random.nextFloat();
        const min = x.data.reduce((a, b) => Math.min(a, b), 0);
        const max = x.data.reduce((a, b) => Math.max(a, b), 0);
        const scale = fround(fround(max - min) / 255) || 1;
        const zeroPoint = roundToEven(fround((0 - min) / scale));
        const result = runOnEveryMemoryKind([x], (input) => dynamicQuantizeLinear(input));
        expect(result).toMatchObject({ scale, zeroPoint });
        expectTensor(
          result.values,
          'uint8',
          [length],
          getValues(x).map((value) => referenceQuantize(value, scale, zeroPoint, 'uint8')),
        );
      });
    }
  });

  test('includes 0 in the range, and gives zeros scale 1', () => {
    expect(dynamicQuantizeLinear([255, 510])).toMatchObject({ scale: 2, zeroPoint: 0 });
    expect(dynamicQuantizeLinear([-255, -510])).toMatchObject({ scale: 2, zeroPoint: 255 });
    expect(dynamicQuantizeLinear([0, -0])).toMatchObject({ scale: 1, zeroPoint: 0 });
  });

  test('rejects a non-finite range', () => {
    for (const value of [Number.NaN, Infinity, -Infinity])
      expectError(() => dynamicQuantizeLinear([1, value]), RangeError, `${value} at index 1`);
    expectError(() => dynamicQuantizeLinear([3e38, -3e38]), RangeError, 'scale');
  });
});
