import { outputShape, pad, tensor } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { DTYPES_BY_SIZE, expectGathered } from '../../support/gather.js';
import { checkProperty, createRandom } from '../../support/random.js';
import { expectTensor } from '../../support/values.js';

const random = createRandom(1);

describe('pad', () => {
  const OUT_OF_BOUNDS = Number.NaN;
  const MAP_TOWARD_BOUNDS = {
    constant: () => OUT_OF_BOUNDS,
    edge: (offset, size) => (offset < 0 ? 0 : size - 1),
    reflect: (offset, size) => (size === 1 ? 0 : offset < 0 ? -offset : 2 * size - 2 - offset),
    wrap: (offset, size) => (offset < 0 ? offset + size : offset - size),
  };

  function expectPadded(x, pads, mode) {
    const options = { pads, mode, value: random.pickOne([0, 7]) };
    const shape = x.shape.map((size, axis) => pads[axis] + size + pads[x.shape.length + axis]);
    const getSourceIndex = (position, size) => {
      let offset = position;
      while (offset < 0 || offset >= size) offset = MAP_TOWARD_BOUNDS[mode](offset, size);
      return offset;
    };
    const getSourceOffset = (index) =>
      x.shape.reduce((offset, size, axis) => offset * size + getSourceIndex(index[axis] - pads[axis], size), 0);
    expect(outputShape.pad(x.shape, options)).toEqual(shape);
    expectGathered(pad, x, options, shape, getSourceOffset, options.value);
  }

  describe.each(Object.keys(MAP_TOWARD_BOUNDS))('in mode %s', (mode) => {
    test('matches the reference, with pads longer than the axis too', () => {
      checkProperty(40, (random) => {
        const shape = Array.from({ length: random.nextInt(0, 3) }, () => random.pickOne([1, 2, 3, 5, 17]));
        const pads = [...shape, ...shape].map(() => random.pickOne([0, 0, 1, 2, 7]));
        expectPadded(random.tensor(random.pickOne(DTYPES_BY_SIZE), shape), pads, mode);
      });
    });

    test.each([
      ['uint8', [300, 3], [0, 0, 0, 1]],
      ['int16', [99, 2], [1, 1, 0, 2]],
      ['uint8', [100], [170, 170]],
      ['float64', [3, 100, 90], [1, 2, 3, 0, 1, 2]],
      ['float64', [2, 9000], [1, 9001, 1, 5]],
      ['float64', [3, 9000], [2, 0, 1, 0]],
      ['float64', [2, 3, 550, 2], [1, 2, 3, 0, 0, 1, 2, 0]],
      ['float32', [2, 70, 300], [0, 2, 3, 1, 1, 5]],
      ['float32', [90, 14, 14], [1, 1, 1, 2, 1, 1]],
    ])('matches the reference on %s %j by %j', (dtype, shape, pads) => {
      expectPadded(random.tensor(dtype, shape), pads, mode);
    });
  });

  test('pads an empty axis, and takes a bigint value', () => {
    expectTensor(pad(new Uint8Array(0), { pads: [1, 1], value: 253 }), 'uint8', [2], [253, 253]);
    expectTensor(pad([1n], { pads: [0, 1], value: 2n ** 62n + 1n }), 'int64', [2], [1n, 2n ** 62n + 1n]);
  });

  test.each([
    [[1], { pads: [1] }, RangeError, /pads must have 2 entries/],
    [[1], { pads: [0, -1] }, RangeError, /pads must not be negative, received \[0, -1\]/],
    [[1], { pads: [2 ** 31 - 1, 2 ** 31 - 1] }, RangeError, /at most 2147483647 elements/],
    [[], { pads: [0, 1], mode: 'edge' }, RangeError, /empty axis/],
    [[1], { pads: [0, 1], mode: 'symmetric' }, RangeError, /mode/],
    [[1], {}, TypeError, /pads/],
  ])('rejects %j with %j, as its outputShape does', (x, options, ErrorClass, pattern) => {
    expectError(() => pad(x, options), ErrorClass, pattern);
    expectError(() => outputShape.pad([x.length], options), ErrorClass, pattern);
  });

  test.each([
    ['uint16', -100],
    ['uint8', 256],
    ['int32', 0.5],
    ['int8', Number.NaN],
    ['int64', 2 ** 63],
    ['uint64', -1n],
    ['int32', 2n ** 31n],
  ])('rejects a value that %s cannot hold: %s', (dtype, value) => {
    const x = tensor([1], { dtype });
    expectError(() => pad(x, { pads: [1, 1], value }), RangeError, /pad: value must be an integer from/);
  });
});
