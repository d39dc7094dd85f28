import { slice, toArray } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { DTYPES_BY_SIZE, expectGathered } from '../../support/gather.js';
import { checkProperty, createRandom } from '../../support/random.js';

const clamp = (value, min, max) => Math.min(Math.max(value, min), max);

/** The indices that ONNX Slice selects on an axis. */
function getIndices(size, start, end, step) {
  const resolve = (index, min) => clamp(index < 0 ? index + size : index, min, step > 0 ? size : size - 1);
  const indices = [];
  const last = resolve(end, step > 0 ? 0 : -1);
  for (let index = resolve(start, 0); step > 0 ? index < last : index > last; index += step) indices.push(index);
  return indices;
}

function expectSliced(x, starts, ends, steps) {
  const indices = x.shape.map((size, axis) => getIndices(size, starts[axis], ends[axis], steps[axis]));
  const shape = indices.map((list) => list.length);
  expectGathered(slice, x, { starts, ends, steps }, shape, (index) =>
    x.shape.reduce((offset, size, axis) => offset * size + indices[axis][index[axis]], 0),
  );
}

test('matches the reference for any bounds and steps', () => {
  checkProperty(150, (random) => {
    const shape = Array.from({ length: random.nextInt(0, 3) }, () => random.pickOne([0, 1, 2, 5, 5, 17, 17, 30]));
    const steps = shape.map(() => random.pickOne([1, 1, 2, -1, -3]));
    const pickBound = (sign) => (step) => random.pickOne([99 * sign * step, 99 * sign * step, 1, -2]);
    expectSliced(
      random.tensor(random.pickOne(DTYPES_BY_SIZE), shape),
      steps.map(pickBound(-1)),
      steps.map(pickBound(1)),
      steps,
    );
  });
});

test.each([
  [[70000], [-1]],
  [[70000], [3]],
  [
    [200, 300],
    [-1, 1],
  ],
  [
    [200, 300],
    [-7, -2],
  ],
  [
    [200, 300],
    [1, 299],
  ],
  [
    [120, 130, 3],
    [1, -1, 1],
  ],
  [
    [120, 130, 3],
    [1, 1, -1],
  ],
])('matches the reference across tiles, on shape %j with steps %j', (shape, steps) => {
  const getBounds = (sign) => steps.map((step) => sign * step * 1e5);
  expectSliced(createRandom(1).tensor('float64', shape), getBounds(-1), getBounds(1), steps);
});

test.each(['float32', 'int32', 'uint8'])('matches the reference on a few columns of long %s rows', (dtype) => {
  checkProperty(4, (random) => {
    const first = random.nextInt(0, 200);
    const x = random.tensor(dtype, [2, random.nextInt(60, 300), 280]);
    expectSliced(x, [0, 1, first], [2, 1e5, first + random.nextInt(1, 18)], [1, 1, 1]);
  });
});

test('takes axes, and clamps indices beyond int32', () => {
  const x = [
    [1, 2, 3],
    [4, 5, 6],
  ];
  expect(toArray(slice(x, { starts: [1], ends: [2 ** 63], axes: [-1] }))).toEqual([
    [2, 3],
    [5, 6],
  ]);
  expect(toArray(slice(x, { starts: [-1], ends: [-(2 ** 63)], steps: [-1] }))).toEqual(x.toReversed());
});

test.each([
  [{ starts: [0] }, TypeError, /ends/],
  [{ starts: [0.5], ends: [1] }, TypeError, /starts\[0\]/],
  [{ starts: [0], ends: [1, 1] }, RangeError, /ends must have the length of starts, 1/],
  [{ starts: [0, 0, 0], ends: [1, 1, 1] }, RangeError, /starts must have at most 2 entries/],
  [{ starts: [0], ends: [1], steps: [0] }, RangeError, /steps\[0\] must be non-zero/],
  [{ starts: [0], ends: [1], axes: [2] }, RangeError, /axes\[0\] must be from -2 to 1, received 2/],
  [{ starts: [0, 0], ends: [1, 1], axes: [1, -1] }, RangeError, /axes must be distinct/],
])('rejects %j', (options, ErrorClass, pattern) => {
  expectError(() => slice([[1]], options), ErrorClass, pattern);
});
