import { concat } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { DTYPES_BY_SIZE } from '../../support/gather.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, countElements, createRandom } from '../../support/random.js';
import { expectTensor, getValues } from '../../support/values.js';

function expectConcatenated(random, dtype, shape, axis, sizes) {
  const inputs = sizes.map((size) => random.tensor(dtype, shape.with(axis, size)));
  const rowCount = countElements(shape.slice(0, axis));
  const lists = inputs.map(getValues);
  const expected = Array.from({ length: rowCount }, (_, row) =>
    lists.flatMap((list) => list.slice((row * list.length) / rowCount, ((row + 1) * list.length) / rowCount)),
  );
  const result = runOnEveryMemoryKind(inputs, (a, b, c, out) => concat([a, b, c], { axis, out }));
  expectTensor(result, dtype, shape.with(axis, sizes[0] + sizes[1] + sizes[2]), expected.flat());
}

test('matches the reference along any axis', () => {
  checkProperty(80, (random) => {
    const pickSize = () => random.pickOne([0, 1, 2, 3, 7, 20]);
    const shape = Array.from({ length: random.nextInt(1, 3) }, pickSize);
    const axis = random.nextInt(-shape.length, shape.length - 1);
    expectConcatenated(random, random.pickOne(DTYPES_BY_SIZE), shape, axis, [pickSize(), pickSize(), pickSize()]);
  });
});

test('matches the reference across tiles, for short and long rows', () => {
  expectConcatenated(createRandom(1), 'float64', [3000, 0], 1, [3, 1, 2]);
  expectConcatenated(createRandom(1), 'float64', [3, 0], 1, [900, 1, 9000]);
});

test("gives an empty plain array the others' dtype", () => {
  expectTensor(concat([[], Int8Array.of(1), Int8Array.of(2)]), 'int8', [2], [1, 2]);
});

test.each([
  [[], {}, RangeError, /at least one tensor/],
  [Int8Array.of(1), {}, TypeError, /tensors must be an array/],
  [[[1], Int8Array.of(1)], {}, TypeError, /tensors\[1\].*float64, received int8/],
  [[[[1]], [[1, 2]]], {}, RangeError, /tensors\[1\].*\[1, 1\].*\[1, 2\]/],
  [[[1]], { axis: 1 }, RangeError, /axis/],
  [[{ shape: [], data: [1] }], {}, RangeError, /rank at least 1/],
])('rejects %j with %j', (tensors, options, ErrorClass, pattern) => {
  expectError(() => concat(tensors, options), ErrorClass, pattern);
});
