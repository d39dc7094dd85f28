import { createWorkspace, searchVectors, tensor } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, createRandom } from '../../support/random.js';
import { referenceOrder } from '../../support/ranking.js';
import { expectTensor, getValues } from '../../support/values.js';

const { fround, min, sqrt } = Math;

const CONFIGURATIONS = [
  ...['float32', 'float16', 'int8'].flatMap((dtype) => [
    [dtype, 'cosine'],
    [dtype, 'dot'],
  ]),
  ['uint8', 'hamming'],
];
const BIT_COUNTS = Array.from({ length: 256 }, (_, byte) => byte.toString(2).replaceAll('0', '').length);

const toFloat32 = (rows) => tensor(rows, { dtype: 'float32' });
const computeDot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

function referenceScore(a, b, metric) {
  if (metric === 'hamming') return a.reduce((sum, byte, i) => sum + BIT_COUNTS[byte ^ b[i]], 0);
  const dot = computeDot(a, b);
  return metric === 'dot' || dot === 0 ? dot : fround(dot / sqrt(computeDot(a, a) * computeDot(b, b)));
}

function getRows(x) {
  const values = getValues(x);
  return Array.from({ length: x.shape[0] }, (_, row) => values.slice(row * x.shape[1], (row + 1) * x.shape[1]));
}

/** The random values are small multiples of 1/4, so float dot products are exact, and the order is unambiguous. */
function expectSearch(random, dtype, metric, [queryCount, vectorCount, dimension], k) {
  const spread = dtype.startsWith('float') ? 2 : 127;
  const queries = random.tensor(dtype, [queryCount, dimension], { spread });
  const vectors = random.tensor(dtype, [vectorCount, dimension], { spread });
  const { scores, indices } = runOnEveryMemoryKind([queries, vectors], (a, b) => searchVectors(a, b, { k, metric }));
  const rows = getRows(vectors);
  const expected = getRows(queries).flatMap((query) => {
    const allScores = rows.map((row) => referenceScore(query, row, metric));
    return referenceOrder(allScores, metric !== 'hamming')
      .slice(0, k)
      .map((index) => ({ index, score: allScores[index] }));
  });
  const shape = [queryCount, min(k, vectorCount)];
  expectTensor(
    indices,
    'int32',
    shape,
    expected.map(({ index }) => index),
  );
  expectTensor(
    scores,
    'float32',
    shape,
    expected.map(({ score }) => score),
    { rtol: 2e-7 },
  );
}

describe('searchVectors', () => {
  test.each(CONFIGURATIONS)('matches the reference on %s with %s', (dtype, metric) => {
    checkProperty(20, (random) => {
      const sizes = [random.nextInt(0, 5), random.nextInt(0, 70), random.nextInt(0, 40)];
      expectSearch(random, dtype, metric, sizes, random.nextInt(0, random.pickOne([5, 90])));
    });
  });

  test.each([
    ['float32', 'cosine', [2, 90, 385], 7],
    ['float32', 'dot', [67, 30, 5], 3],
    ['float16', 'cosine', [1, 2100, 3], 1500],
    ['int8', 'dot', [9, 2050, 4], 2050],
    ['int8', 'cosine', [3, 5, 33_001], 5],
    ['uint8', 'hamming', [2, 1100, 67], 40],
  ])('matches the reference on %s with %s, sizes %j and k %d', (...args) => {
    expectSearch(createRandom(1), ...args);
  });

  test('gives duplicates the same score, and a vector cosine 1 with itself', () => {
    const { nextFloat } = createRandom(2);
    const row = Array.from({ length: 389 }, () => nextFloat() - 0.5);
    const { scores, indices } = searchVectors(toFloat32([row, row, row, row]), toFloat32(Array(101).fill(row)), {
      k: 101,
    });
    expect(scores.data.every((score) => score === 1)).toBe(true);
    expect(indices.data.every((index, i) => index === i % 101)).toBe(true);
  });

  test('computes the cosine of huge, tiny and zero vectors', () => {
    const vectors = toFloat32([
      [0, 0],
      [3e30, 4e30],
      [4e-30, 3e-30],
      [-1, 0],
    ]);
    for (const magnitude of [1, 1e35, 1e-40]) {
      const { scores, indices } = searchVectors(Float32Array.of(magnitude, 0), vectors, { k: 9 });
      expectTensor(indices, 'int32', [4], [2, 1, 0, 3]);
      expectTensor(scores, 'float32', [4], [0.8, 0.6, 0, -1], { rtol: 1e-6 });
    }
    expectTensor(searchVectors(new Float32Array(2), vectors, { k: 2 }).scores, 'float32', [2], [0, 0]);
  });

  test('ranks a NaN score last', () => {
    const { scores, indices } = searchVectors(Float32Array.of(1), toFloat32([[Number.NaN], [-2], [3]]), { k: 3 });
    expectTensor(indices, 'int32', [3], [2, 1, 0]);
    expectTensor(scores, 'float32', [3], [1, -1, Number.NaN]);
  });

  test('ranks int8 dot products exactly, beyond the range of int32', () => {
    const dimension = 140_000;
    const query = new Int8Array(dimension).fill(-128).fill(1, 0, 1);
    const data = new Int8Array(2 * dimension).fill(-128).fill(-127, dimension, dimension + 1);
    const { scores, indices } = searchVectors(query, { data, shape: [2, dimension] }, { k: 2, metric: 'dot' });
    expectTensor(indices, 'int32', [2], [1, 0]);
    expect(scores.data[0]).toBe(fround((dimension - 1) * 2 ** 14 - 127));
  });

  test('searches a million vectors in a workspace', () => {
    const vectors = createWorkspace({ bytes: 2 ** 23 }).tensor('uint8', [1_000_000, 8]);
    vectors.data[8 * 999_998] = 0xff;
    const { scores, indices } = searchVectors(Uint8Array.of(0xff, 0, 0, 0, 0, 0, 0, 0), vectors, {
      k: 2,
      metric: 'hamming',
    });
    expect([...indices.data, ...scores.data]).toEqual([999_998, 0, 0, 8]);
  });

  test('rejects invalid arguments', () => {
    const query = new Float32Array(2);
    const vectors = toFloat32([[1, 2]]);
    const expectRejection = (args, ErrorClass, pattern) =>
      expectError(() => searchVectors(...args), ErrorClass, /^searchVectors: /, pattern);
    expectRejection([query, vectors, {}], TypeError, /k must be an integer/);
    expectRejection([query, vectors, { k: -1 }], RangeError, /k must be at least 0, received -1/);
    expectRejection([query, vectors, { k: 1, metric: 'l2' }], RangeError, /metric must be one of/);
    expectRejection([query, query, { k: 1 }], RangeError, /vectors must have shape \[N, D\], received \[2\]/);
    expectRejection([toFloat32([[[1, 2]]]), vectors, { k: 1 }], RangeError, /queries must have shape/);
    expectRejection([new Float32Array(3), vectors, { k: 1 }], RangeError, /received shapes \[3\] and \[1, 2\]/);
    expectRejection([new Int8Array(2), vectors, { k: 1 }], TypeError, /same dtype, received int8 and float32/);
    expectRejection([[1, 2], vectors, { k: 1 }], TypeError, /received float64; convert it/);
    expectRejection([new Uint8Array(2), vectors, { k: 1 }], TypeError, /metric 'hamming'/);
    expectRejection([query, vectors, { k: 1, metric: 'hamming' }], TypeError, /packBits/);
  });
});
