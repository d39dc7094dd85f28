import { transpose } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { DTYPES_BY_SIZE, expectGathered } from '../../support/gather.js';
import { checkProperty, countElements, createRandom } from '../../support/random.js';
import { expectTensor } from '../../support/values.js';

const random = createRandom(1);

describe('transpose', () => {
  function expectTransposed(x, perm) {
    const axes = perm ?? [...x.shape.keys()].reverse();
    const strides = axes.map((axis) => countElements(x.shape.slice(axis + 1)));
    const getSourceOffset = (index) => index.reduce((offset, position, axis) => offset + position * strides[axis], 0);
    expectGathered(
      transpose,
      x,
      { perm },
      axes.map((axis) => x.shape[axis]),
      getSourceOffset,
    );
  }

  describe.each(DTYPES_BY_SIZE)('on %s', (dtype) => {
    test('matches the reference from and to any count of channels', () => {
      for (const channels of [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 33]) {
        const pixels = random.pickOne([16, 17, 31, 50]);
        expectTransposed(random.tensor(dtype, [2, channels, pixels]), [0, 2, 1]);
        expectTransposed(random.tensor(dtype, [2, pixels, channels]), [0, 2, 1]);
      }
    });

    test('matches the reference for any rank and order', () => {
      checkProperty(12, (random) => {
        const rank = random.nextInt(0, 8);
        const shape = Array.from({ length: rank }, () => random.pickOne(rank > 4 ? [1, 2, 3] : [2, 3, 4, 18]));
        const perm = [];
        for (const axis of shape.keys()) perm.splice(random.nextInt(0, axis), 0, axis);
        expectTransposed(random.tensor(dtype, shape), perm);
        expectTransposed(random.tensor(dtype, shape));
      });
    });
  });

  test.each([
    [[3, 30001], undefined],
    [[30001, 3], undefined],
    [[512, 520], undefined],
    [
      [5, 30, 300],
      [1, 0, 2],
    ],
    [
      [50, 30, 31],
      [1, 0, 2],
    ],
    [[2, 0, 3], undefined],
  ])('matches the reference across tiles, on shape %j', (shape, perm) => {
    expectTransposed(random.tensor('float64', shape), perm);
  });

  test('counts negative axes from the end', () => {
    expectTensor(transpose([[1, 2]], { perm: [-1, -2] }), 'float64', [2, 1], [1, 2]);
  });

  test.each([[[0]], [[0, 0]], [[0, 2]], [[1, -1]], [[0, 1, 2]], [[]]])('rejects perm %j', (perm) => {
    expectError(() => transpose([[1]], { perm }), RangeError, /perm must name each axis/);
  });
});
