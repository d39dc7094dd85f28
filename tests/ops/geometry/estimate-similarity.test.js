import { estimateSimilarity, toArray } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, FLOAT_DTYPES } from '../../support/random.js';
import { applyMatrix, expectNear } from './reference.js';

const createPoints = (...values) => ({ data: Float64Array.from(values), shape: [values.length / 2, 2] });

test('recovers an exact similarity', () => {
  const matrix = estimateSimilarity(createPoints(0, 0, 1, 0), createPoints(5, 5, 5, 7));
  expect(matrix).toEqual({ dtype: 'float64', shape: [2, 3], data: Float64Array.of(0, -2, 5, 2, 0, 5) });
});

test('is a similarity at which the gradient of the squared error is zero', () => {
  checkProperty(60, (random) => {
    const pointCount = random.pickOne([2, 3, 4, 5, 68, 2047, 2048, 2049, 4500]);
    const inputs = [0, 1].map(() => random.tensor(random.pickOne([...FLOAT_DTYPES, 'int16']), [pointCount, 2]));
    const matrix = toArray(runOnEveryMemoryKind(inputs, (from, to, out) => estimateSimilarity(from, to, { out })));
    expectNear([matrix[1][0], matrix[1][1]], [-matrix[0][1], matrix[0][0]], 0);
    const [from, to] = inputs.map((points) => toArray(points));
    let gradient = [0, 0, 0, 0];
    from.forEach(([x, y], i) => {
      const [dx, dy] = applyMatrix(matrix, [x, y]).map((value, axis) => value - to[i][axis]);
      gradient = [dx, dy, dx * x + dy * y, dy * x - dx * y].map((term, k) => gradient[k] + term / pointCount);
    });
    expectNear(gradient, [0, 0, 0, 0], 1e-8);
  });
});

test('is accurate far from the origin', () => {
  const { data } = estimateSimilarity(
    createPoints(1e9, 1e9, 1e9 + 1, 1e9, 1e9, 1e9 + 1),
    createPoints(0, 0, 0, 3, -3, 0),
  );
  expectNear([data[0], data[3]], [0, 3], 1e-12);
});

test.each([0, 30, 1e3, 1e7])('gives float32 points at %d the result of float64 ones', (offset) => {
  checkProperty(5, (random) => {
    const createData = () => new Float32Array(202).map(() => offset + 20 * random.nextFloat());
    const inputs = [createData(), createData()];
    const actual = estimateSimilarity(...inputs.map((data) => ({ data, shape: [101, 2] }))).data;
    const expected = estimateSimilarity(...inputs.map((data) => createPoints(...data))).data;
    expectNear([actual[0], actual[1]], [expected[0], expected[1]], 1e-12);
  });
});

test('rejects many coincident float32 points', () => {
  const coincident = { data: new Float32Array(200).fill(0.1), shape: [100, 2] };
  const distinct = { data: new Float32Array(200).map((_, i) => i), shape: [100, 2] };
  expectError(() => estimateSimilarity(coincident, distinct), RangeError, /from must .*100 coincident points/);
  expectError(() => estimateSimilarity(distinct, coincident), RangeError, /to must .*100 coincident points/);
});

test.each([
  [createPoints(0.1, 0.7, 0.1, 0.7, 0.1, 0.7), createPoints(0, 0, 1, 0, 0, 1), /from must .*3 coincident points/],
  [createPoints(0, 0, 1, 0), createPoints(2, 2, 2, 2), /to must .*2 coincident points/],
  [createPoints(0, 0), createPoints(1, 1), /at least 2 points, received \[1, 2\]/],
  [createPoints(0, 0, 1, 0), createPoints(0, 0, 1, 0, 0, 1), /to must have the shape of from/],
  [createPoints(0, 0, 1, 0), createPoints(0, 0, Number.NaN, 0), /to must be finite, received NaN at index 2/],
  [createPoints(0, 0, 1e200, 0), createPoints(0, 0, 1, 0), /must not overflow float64/],
])('rejects invalid points: case %#', (from, to, message) => {
  expectError(() => estimateSimilarity(from, to), RangeError, /^estimateSimilarity: /, message);
});
