import { outputShape, unfold } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { DTYPES_BY_SIZE, expectGathered } from '../../support/gather.js';
import { checkProperty, createRandom } from '../../support/random.js';

const random = createRandom(1);

describe('unfold', () => {
  function expectUnfolded(x, options) {
    const { width, step } = options;
    const axis = (options.axis + x.shape.length) % x.shape.length;
    const shape = [...x.shape.with(axis, (((x.shape[axis] - width) / step) | 0) + 1), width];
    expect(outputShape.unfold(x.shape, options)).toEqual(shape);
    expectGathered(unfold, x, options, shape, (index) =>
      x.shape.reduce((offset, size, i) => offset * size + (i === axis ? index[i] * step + index.at(-1) : index[i]), 0),
    );
  }

  test.each(DTYPES_BY_SIZE)('matches the reference on %s', (dtype) => {
    checkProperty(30, (random) => {
      const shape = Array.from({ length: random.nextInt(1, 3) }, () => random.pickOne([1, 2, 3, 5, 9, 17]));
      const axis = random.nextInt(-shape.length, shape.length - 1);
      const options = { axis, width: random.nextInt(1, shape.at(axis)), step: random.nextInt(1, 3) };
      expectUnfolded(random.tensor(dtype, shape), options);
    });
  });

  test('matches the reference across tiles, and on an empty tensor', () => {
    expectUnfolded(random.tensor('float64', [7, 9000]), { axis: 0, width: 3, step: 2 });
    expectUnfolded(random.tensor('float64', [3, 700, 20]), { axis: 1, width: 5, step: 4 });
    expectUnfolded(random.tensor('int8', [0, 4]), { axis: 1, width: 2, step: 1 });
  });

  test('rejects a width beyond the axis, a missing or wrong axis, and a result of rank 9', () => {
    expectError(() => unfold([[1, 2]], { axis: 0, width: 2 }), RangeError, /width must be at most 1.*received 2/);
    expectError(() => unfold([1], { width: 1 }), TypeError, /axis/);
    expectError(() => unfold([1], { axis: 1, width: 1 }), RangeError, /axis/);
    expectError(() => outputShape.unfold(Array(8).fill(1), { axis: 0, width: 1 }), RangeError, /rank at most 8/);
  });
});
