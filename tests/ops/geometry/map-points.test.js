import { mapPoints, toArray } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, FLOAT_DTYPES } from '../../support/random.js';
import { applyMatrix, expectNear, invertMatrix } from './reference.js';

const SCALES = { scaleX: 0.64, scaleY: 1.5, offsetX: -3, offsetY: 20 };
const TRANSFORM = { ...SCALES, imageWidth: 90, imageHeight: 40, tensorWidth: 64, tensorHeight: 100 };
const AFFINE = [
  [0.9, -0.4, 12],
  [0.5, 1.1, -7],
];
/** Around the boundaries of blocks and of tiles. */
const POINT_COUNTS = [0, 1, 2, 3, 4, 5, 6, 7, 13, 2049, 4099];

function checkAgainstReference(random, pointSize, options, mapPoint) {
  const dtype = random.pickOne([...FLOAT_DTYPES, 'int32']);
  const points = random.tensor(dtype, [random.pickOne(POINT_COUNTS), pointSize]);
  const result = runOnEveryMemoryKind([points], (input, out) => mapPoints(input, { ...options, out }));
  expect([result.dtype, result.shape]).toEqual([dtype === 'float64' ? 'float64' : 'float32', points.shape]);
  expectNear(result.data, toArray(points).map(mapPoint), dtype === 'float64' ? 1e-12 : 2e-5);
}

test('inverts a transform for points, points with a value, and boxes', () => {
  checkProperty(80, (random) => {
    const pointSize = random.nextInt(2, 4);
    const clip = random.nextBoolean();
    checkAgainstReference(random, pointSize, { transform: TRANSFORM, clip }, (point) =>
      point.map((value, i) => {
        if (pointSize === 3 && i === 2) return value;
        const mapped = i % 2 === 0 ? (value + 3) / 0.64 : (value - 20) / 1.5;
        return clip ? Math.min(Math.max(mapped, 0), i % 2 === 0 ? 90 : 40) : mapped;
      }),
    );
  });
});

test('inverts an affine or perspective matrix', () => {
  checkProperty(60, (random) => {
    const matrix = random.pickOne([AFFINE, [...AFFINE, [0, 0, 2]], [...AFFINE, [0.001, -0.002, 1]]]);
    const inverse = invertMatrix(matrix);
    checkAgainstReference(random, random.nextInt(2, 3), { matrix }, (point) => [
      ...applyMatrix(inverse, point),
      ...point.slice(2),
    ]);
  });
});

test('keeps NaN, and does not clip the third value', () => {
  const { data } = mapPoints([[Number.NaN, Infinity, -Infinity]], { transform: TRANSFORM, clip: true });
  expect([...data]).toEqual([Number.NaN, 40, -Infinity]);
});

test('accepts one point, no points, and a transform without sizes', () => {
  expect(toArray(mapPoints([61, 35], { transform: SCALES }))).toEqual([100, 10]);
  expect(mapPoints([], { matrix: AFFINE }).shape).toEqual([0]);
});

test.each([
  [[1, 2], {}, TypeError, /exactly one of matrix and transform, received neither/],
  [[1, 2], { matrix: AFFINE, transform: TRANSFORM }, RangeError, /received both/],
  [[1, 2], { matrix: AFFINE, clip: true }, RangeError, /clip.*transform/],
  [[1, 2], { transform: SCALES, clip: true }, TypeError, /transform\.imageWidth/],
  [[1, 2], { matrix: [AFFINE[0], AFFINE[0]] }, RangeError, /singular/],
  [[1, 2, 3, 4], { matrix: AFFINE }, RangeError, /boxes require transform/],
  [[1, 2, 3, 4, 5], { transform: TRANSFORM }, RangeError, /last axis of 2, 3 or 4, received shape \[5\]/],
  [{ data: [1], shape: [] }, { transform: TRANSFORM }, RangeError, /last axis/],
])('rejects %j with %j', (points, options, ErrorClass, message) => {
  expectError(() => mapPoints(points, options), ErrorClass, /^mapPoints: /, message);
});
