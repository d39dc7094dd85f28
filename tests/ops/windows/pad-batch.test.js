import { padBatch, tensor, toArray } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, createRandom, NUMERIC_DTYPES } from '../../support/random.js';
import { expectTensor, getValues } from '../../support/values.js';

const random = createRandom(1);

describe('padBatch', () => {
  test('matches the reference, on either side and across tiles', () => {
    for (const longest of [1, 5, 40, 17000]) {
      for (const side of ['left', 'right']) {
        const sequences = [longest, 0, random.nextInt(0, longest)].map((n) => random.tensor('int16', [n, 2]));
        const options = { side, value: -1, length: longest + 1, dtype: random.pickOne([undefined, 'float32']) };
        const padRow = (items, padValue) => {
          const padding = Array(longest + 1 - items.length).fill(padValue);
          return side === 'left' ? [...padding, ...items] : [...items, ...padding];
        };
        const call = (a, b, c) => padBatch([a, b, c], options);
        const { values, lengths, mask } = runOnEveryMemoryKind(sequences, call, { takesOut: false });
        const lists = sequences.map(toArray);
        const items = lists.flatMap((list) => padRow(list, [-1, -1]));
        expectTensor(values, options.dtype ?? 'int16', [3, longest + 1, 2], items.flat());
        expectTensor(
          lengths,
          'int32',
          [3],
          lists.map((list) => list.length),
        );
        expectTensor(
          mask,
          'int32',
          [3, longest + 1],
          lists.flatMap((list) =>
            padRow(
              list.map(() => 1),
              0,
            ),
          ),
        );
      }
    }
  });

  test("gives an empty plain array the others' dtype and shape", () => {
    const { values, mask } = padBatch([[], tensor([[1, 2]], { dtype: 'uint8' })], { maskDtype: 'int64' });
    expectTensor(values, 'uint8', [2, 1, 2], [0, 0, 1, 2]);
    expectTensor(mask, 'int64', [2, 1], [0n, 1n]);
  });

  test('takes plain arrays of any lengths', () => {
    const lists = [900, 900, 900, 3, 2048, 2049, 0].map((length) => toArray(random.tensor('int16', [length])));
    const rows = toArray(padBatch(lists, { value: 0.5 }).values);
    expect(rows.map((row) => row.filter((value) => value !== 0.5))).toEqual(lists);
    expectError(() => padBatch([[1], [2, '3']]), TypeError, /sequences\[1\]\[1\].*string "3"/);
  });

  test('casts plain arrays to dtype, and takes an empty batch', () => {
    expectTensor(padBatch([[1, 2], [3n]], { dtype: 'int64' }).values, 'int64', [2, 2], [1n, 2n, 3n, 0n]);
    expectTensor(padBatch([]).values, 'float64', [0, 0], []);
    expectTensor(padBatch([[], []]).lengths, 'int32', [2], [0, 0]);
  });

  test.each([
    [[[1], [1, 2]], { length: 1 }, RangeError, /sequences\[1\] must be no longer than length, 1, received length 2/],
    [[], { length: -1 }, RangeError, /length must be at least 0/],
    [[[1], [1]], { length: 2 ** 31 - 1 }, RangeError, /at most 2147483647 elements/],
    [[[[1]], [[1, 2]]], {}, RangeError, /sequences\[1\].*\[1, 2\]/],
    [[{ shape: [], data: [1] }], {}, RangeError, /sequences\[0\] must have rank at least 1/],
    [[[1], Int32Array.of(1)], {}, TypeError, /sequences\[1\].*float64.*int32/],
    [[[1], null], {}, TypeError, /sequences\[1\].*null/],
    [Int32Array.of(1), {}, TypeError, /sequences must be an array/],
  ])('rejects %j with %j', (sequences, options, ErrorClass, pattern) => {
    expectError(() => padBatch(sequences, options), ErrorClass, pattern);
  });

  test('rejects a value that the dtype cannot hold', () => {
    expectError(
      () => padBatch([Uint16Array.of(1)], { value: -100 }),
      RangeError,
      /value must be an integer from 0 to 65535/,
    );
  });

  test('matches the reference for any input forms and dtypes', () => {
    checkProperty(60, (random) => {
      const [dtype, maskDtype] = [random.pickOne(NUMERIC_DTYPES), random.pickOne(NUMERIC_DTYPES)];
      const side = random.pickOne(['right', 'left']);
      const lists = Array.from({ length: random.nextInt(1, 6) }, () =>
        Array.from({ length: random.pickOne([0, 1, 9, 70, 3000]) }, (_, i) => i % 100),
      );
      const sequences = lists.map((list) =>
        random.pickOne([list, tensor(list, { dtype }), Float16Array.from(list), Buffer.from(list)]),
      );
      const width = Math.max(...lists.map((list) => list.length));
      const padRow = (row, value) => {
        const padding = Array(width - row.length).fill(value);
        return side === 'left' ? padding.concat(row) : row.concat(padding);
      };
      const { values, mask } = padBatch(sequences, { dtype, maskDtype, side, value: 1 });
      const shape = [lists.length, width];
      expectTensor(
        values,
        dtype,
        shape,
        getValues(
          tensor(
            lists.map((list) => padRow(list, 1)),
            { dtype },
          ),
        ),
      );
      expectTensor(
        mask,
        maskDtype,
        shape,
        getValues(
          tensor(
            lists.map((list) =>
              padRow(
                list.map(() => 1),
                0,
              ),
            ),
            { dtype: maskDtype },
          ),
        ),
      );
    });
  });
});
