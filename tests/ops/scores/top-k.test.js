import { tensor, topK } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { drawShape, mapLines } from '../../support/lines.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, createRandom, NUMERIC_DTYPES } from '../../support/random.js';
import { referenceOrder } from '../../support/ranking.js';
import { expectTensor } from '../../support/values.js';

const NAN = Number.NaN;

function expectTopK(x, axis, k, largest) {
  const { values, indices } = runOnEveryMemoryKind([x], (input) => topK(input, { k, axis, largest }));
  const expected = mapLines(x, axis, k, (line) =>
    referenceOrder(line, largest)
      .slice(0, k)
      .map((i) => [i, line[i]]),
  );
  expectTensor(
    indices,
    'int32',
    x.shape.with(axis, k),
    expected.map(([index]) => index),
  );
  expectTensor(
    values,
    x.dtype,
    x.shape.with(axis, k),
    expected.map(([, value]) => value),
  );
}

describe('topK', () => {
  test.each(NUMERIC_DTYPES)('matches the reference on %s', (dtype) => {
    checkProperty(dtype === 'float32' ? 60 : 12, (random) => {
      const shape = drawShape(random);
      const x = random.tensor(dtype, shape, {
        spread: random.pickOne([2, 100]),
        special: random.pickOne([0, 0, 0.03]),
      });
      expectTopK(x, 1, random.nextInt(1, Math.min(shape[1], random.pickOne([5, 300]))), random.nextBoolean());
    });
  });

  test.each(['float32', 'float64', 'int64'])('orders short %s rows that differ only in their low bits', (dtype) => {
    checkProperty(30, (random) => {
      const shape = [random.nextInt(2, 9), random.nextInt(2, 256)];
      const spread = random.pickOne([8, 2000, 100_000]);
      const offset = random.pickOne([2 ** 23, -(2 ** 23), 2 ** 30]);
      const values = Array.from(
        { length: shape[0] * shape[1] },
        () => offset + Math.floor(spread * random.nextFloat()),
      );
      expectTopK(tensor(values, { dtype, shape }), 1, random.nextInt(1, shape[1]), random.nextBoolean());
    });
  });

  test.each([
    [[1, 5000, 1], 5000, 1e4],
    [[2, 9000, 1], 300, 1e4],
    [[1, 9000, 1], 2500, 2],
    [[8, 1000, 1], 32, 1e4],
    [[1, 6000, 3], 5, 100],
    [[1, 4, 4099], 2, 100],
    [[1, 1030, 130], 3, 100],
  ])('matches the reference on %j with k %d', (shape, k, spread) => {
    const random = createRandom(3);
    expectTopK(random.tensor('float64', shape, { spread }), 1, k, true);
    expectTopK(random.tensor('float32', shape, { spread, special: 1e-3 }), 1, k, false);
  });

  test('sorts most of each long float32 row', () => {
    checkProperty(8, (random) => {
      const shape = random.pickOne([
        [3, 1500, 1],
        [1, 1100, 2],
        [1, 17_001, 1],
      ]);
      const x = random.tensor('float32', shape, { spread: random.pickOne([2, 1e4]), special: 0.01 });
      expectTopK(x, 1, shape[1] - random.nextInt(0, 50), random.nextBoolean());
    });
  });

  test.each([1, 2])('selects %d of pairs that contain ties and NaN', (k) => {
    const x = createRandom(4).tensor('float32', [200, 2], { spread: 1, special: 0.2 });
    for (const largest of [true, false]) expectTopK(x, 1, k, largest);
  });

  test('orders short rows of 64-bit integers whose differences overflow', () => {
    const large = 2n ** 62n;
    const x = tensor(Array(3).fill([large, large + 1n, -(2n ** 63n), large - 1n]));
    for (const largest of [true, false]) expectTopK(x, 1, 3, largest);
  });

  test('selects across the chunks of a long row', () => {
    const x = new Float32Array(600_000);
    for (const index of [7, 262_144, 599_999]) x[index] = 1;
    expectTensor(topK(x, { k: 5 }).indices, 'int32', [5], [7, 262_144, 599_999, 0, 1]);
  });

  test('distinguishes adjacent floats', () => {
    const x = new Float32Array(Int32Array.from({ length: 3000 }, (_, i) => 0x3f800000 + (i >> 6)).buffer);
    for (const k of [3, 40]) expectTopK({ dtype: 'float32', shape: [3000], data: x }, 0, k, true);
  });

  test('keeps the k-th of consecutive integers when it compacts its buffer', () => {
    const x = BigInt64Array.from({ length: 300 }, (_, i) => BigInt(-i));
    for (let k = 70; k < 74; k++) expect([...topK(x, { k }).values.data]).toEqual([...x.subarray(0, k)]);
  });

  test('puts NaN first, or last among the smallest', () => {
    const x = Float32Array.from([...Array(19).fill(9), NAN, 10]);
    expectTensor(topK(x, { k: 2 }).indices, 'int32', [2], [19, 20]);
    expectTensor(topK([NAN, Infinity, 1], { k: 3, largest: false }).indices, 'int32', [3], [2, 1, 0]);
  });

  test('ties the two zeros, and keeps their signs', () => {
    const zeros = Array.from({ length: 100 }, (_, i) => (i % 3 ? 0 : -0));
    for (const k of [4, 100]) expect([...topK(zeros, { k }).values.data]).toEqual(zeros.slice(0, k));
  });

  test('ranks 64-bit integers exactly', () => {
    const x = BigUint64Array.from({ length: 100 }, (_, i) => 2n ** 63n - 50n + BigInt(i));
    expect([...topK(x, { k: 100 }).values.data]).toEqual([...x].reverse());
  });

  test('accepts k from 0 to the size of the axis', () => {
    expectTensor(topK([[1, 2]], { k: 0 }).values, 'float64', [1, 0], []);
    for (const k of [-1, 3, 2 ** 31 - 1])
      expectError(() => topK([1, 2], { k }), RangeError, /topK: k must be from 0 to 2/);
    expectError(() => topK([1, 2], {}), TypeError, /topK: k must be an integer/);
  });
});
