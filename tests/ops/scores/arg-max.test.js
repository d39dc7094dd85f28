import { argMax, tensor } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { drawShape, MULTI_TILE_SHAPES, mapLines } from '../../support/lines.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, createRandom, NUMERIC_DTYPES } from '../../support/random.js';
import { ranksAbove } from '../../support/ranking.js';
import { expectTensor } from '../../support/values.js';

const NAN = Number.NaN;

const referenceArgMax = (line) => line.reduce((best, value, i) => (ranksAbove(value, line[best]) ? i : best), 0);

function expectArgMax(x, axis) {
  const result = runOnEveryMemoryKind([x], (input, out) => argMax(input, { axis, out }));
  const expected = mapLines(x, axis, 1, (line) => [referenceArgMax(line)]);
  expectTensor(result, 'int32', x.shape.toSpliced(axis, 1), expected);
}

describe('argMax', () => {
  test.each(NUMERIC_DTYPES)('matches the reference on %s', (dtype) => {
    checkProperty(dtype === 'float32' ? 80 : 12, (random) => {
      const distribution = { spread: random.pickOne([2, 100]), special: random.pickOne([0, 0, 0.03]) };
      expectArgMax(random.tensor(dtype, drawShape(random), distribution), 1);
    });
  });

  test.each(MULTI_TILE_SHAPES)('matches the reference on %d×%d×%d', (...shape) => {
    const random = createRandom(2);
    expectArgMax(random.tensor('float32', shape), 1);
    expectArgMax(random.tensor('float64', shape, { spread: 1e6, special: 1e-3 }), 1);
  });

  test.each(['float32', 'int8', 'uint8'])('matches the reference on %s rows of every short length', (dtype) => {
    const random = createRandom(4);
    for (let length = 1; length <= 70; length++) {
      expectArgMax(random.tensor(dtype, [9, length], { spread: random.pickOne([2, 100]) }), 1);
    }
  });

  test.each(['int8', 'uint8'])('matches the reference on %s rows across tiles', (dtype) => {
    const random = createRandom(5);
    expectArgMax(random.tensor(dtype, [70, 1001], { spread: 100 }), 1);
    expectArgMax(random.tensor(dtype, [1, 66_000], { spread: 100 }), 1);
  });

  test('ranks NaN highest', () => {
    expectTensor(argMax(Float32Array.from([...Array(19).fill(9), NAN, ...Array(19).fill(10)])), 'int32', [], [19]);
  });

  test('finds the first maximum or NaN in any tile of a long row', () => {
    for (const value of [1, NAN]) {
      const x = new Float32Array(50_000);
      for (const index of [49_999, 32_768, 16_383, 0]) {
        x[index] = value;
        expect(argMax(x).data[0]).toBe(index);
      }
    }
  });

  test('distinguishes 64-bit integers that round to the same float64', () => {
    expect(argMax(BigInt64Array.of(2n ** 62n, 2n ** 62n + 1n, -1n)).data[0]).toBe(1);
    expect(argMax(BigUint64Array.of(1n, 2n ** 64n - 2n, 2n ** 64n - 1n)).data[0]).toBe(2);
  });

  test('keeps the axis with keepDims, and rejects an empty one', () => {
    expectTensor(
      argMax(
        [
          [1, 5],
          [2, 4],
        ],
        { axis: -2, keepDims: true },
      ),
      'int32',
      [1, 2],
      [1, 0],
    );
    expectTensor(argMax(tensor([], { shape: [0, 3] })), 'int32', [0], []);
    expectError(() => argMax(tensor([], { shape: [3, 0] })), RangeError, /argMax: x must not be empty along axis 1/);
  });
});
