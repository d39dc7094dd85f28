import { ctcGreedyDecode, full, outputShape, tensor } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, FLOAT_DTYPES, TILE_EDGES, VECTOR_EDGES } from '../../support/random.js';
import { expectTensor, getValues } from '../../support/values.js';

function referenceGreedy(x, { sequenceLengths, blankIndex = -1, mergeRepeated = true }) {
  const [sequenceCount, frameCount, classCount] = x.shape;
  const values = getValues(x);
  const blank = (blankIndex + classCount) % classCount;
  return Array.from({ length: sequenceCount }, (_, n) => {
    const path = Array.from({ length: sequenceLengths?.[n] ?? frameCount }, (_, t) => {
      const row = values.slice((n * frameCount + t) * classCount, (n * frameCount + t + 1) * classCount);
      return row.reduce((best, value, id) => (value > row[best] ? id : best), 0);
    });
    return path.filter((id, t) => !(mergeRepeated && id === path[t - 1])).filter((id) => id !== blank);
  });
}

describe.each(FLOAT_DTYPES)('on %s', (dtype) => {
  const checkShape = (random, shape) => {
    const [sequenceCount, frameCount, classCount] = shape;
    const x = random.tensor(dtype, shape, { spread: random.pickOne([1, 500]) });
    const options = {
      sequenceLengths: random.nextBoolean()
        ? Array.from({ length: sequenceCount }, () => random.nextInt(0, frameCount))
        : undefined,
      blankIndex: random.nextBoolean() ? random.nextInt(-classCount, classCount - 1) : undefined,
      mergeRepeated: random.pickOne([true, false, undefined]),
    };
    const result = runOnEveryMemoryKind([x], (logits) => ctcGreedyDecode(logits, options));
    const expected = referenceGreedy(x, options);
    const padded = expected.flatMap((ids) => ids.concat(new Array(frameCount - ids.length).fill(-1)));
    expectTensor(result.classes, 'int32', [sequenceCount, frameCount], padded);
    expectTensor(
      result.lengths,
      'int32',
      [sequenceCount],
      expected.map((ids) => ids.length),
    );
  };

  test('matches the reference implementation around vector boundaries', () => {
    checkProperty(60, (random) => {
      checkShape(random, [random.nextInt(0, 4), random.pickOne(VECTOR_EDGES), random.pickOne(VECTOR_EDGES) + 1]);
    });
  });

  test.each([[[2, TILE_EDGES[2], 2]], [[TILE_EDGES[2], 1, 2]], [[700, 9, 3]], [[5, 300, 29]], [[1, 2, TILE_EDGES[3]]]])(
    'matches the reference implementation across the tiles of %j',
    (shape) => {
      checkProperty(1, (random) => checkShape(random, shape));
    },
  );
});

test('a blank keeps a double letter', () => {
  const logits = tensor([1, 0, 1, 0, 0, 1, 1, 0, 1, 0], { shape: [1, 5, 2], dtype: 'float32' });
  expectTensor(ctcGreedyDecode(logits).classes, 'int32', [1, 5], [0, 0, -1, -1, -1]);
});

test('a repeat merges across tiles', () => {
  expect(ctcGreedyDecode(full([2, 20000, 2], 0)).lengths.data).toEqual(Int32Array.of(1, 1));
});

test('float64 scores are not narrowed', () => {
  expect(ctcGreedyDecode([[[1, 1 + 1e-12, 0]]]).classes.data[0]).toBe(1);
});

test('gives its shapes, with or without data', () => {
  expect(outputShape.ctcGreedyDecode([4, 100, 5], [4])).toEqual({ classes: [4, 100], lengths: [4] });
  expect(outputShape.ctcGreedyDecode([4, 100, 5])).toEqual({ classes: [4, 100], lengths: [4] });
  const { classes, lengths } = ctcGreedyDecode(full([4, 100, 5], 0));
  expect([classes.shape, lengths.shape]).toEqual([[4, 100], [4]]);
});

test('rejects a NaN only in a decoded frame, and names it', () => {
  const logits = full([2, 4, 3], 0);
  logits.data[(4 + 2) * 3 + 1] = Number.NaN;
  expectError(() => ctcGreedyDecode(logits), RangeError, /NaN.*frame 2 of sequence 1/);
  expect(ctcGreedyDecode(logits, { sequenceLengths: [4, 2] }).lengths.data).toEqual(Int32Array.of(1, 1));
});

test('rejects wrong shapes', () => {
  expectError(() => outputShape.ctcGreedyDecode([4, 100, 5, 6], [4]), RangeError, /logits.*rank 3/);
  for (const lengths of [[4, 100], [4, 101], [14, 100], [14]]) {
    expectError(() => outputShape.ctcGreedyDecode([4, 100, 5], lengths), RangeError, /sequenceLengths.*\[4\]/);
  }
  expectError(() => ctcGreedyDecode(full([4, 2, 5, 6], 0)), RangeError, /logits.*rank 3/);
  expectError(() => ctcGreedyDecode(full([1, 2, 0], 0)), RangeError, /logits.*one class/);
  const sequenceLengths = full([2, 2], 1);
  expectError(() => ctcGreedyDecode(full([2, 2, 5], 0), { sequenceLengths }), RangeError, /sequenceLengths/);
});

test.each([
  [{ sequenceLengths: [3] }, RangeError, /sequenceLengths\[0\].*0 to 2.*3/],
  [{ sequenceLengths: [-1] }, RangeError, /sequenceLengths\[0\].*-1/],
  [{ sequenceLengths: [2n ** 32n + 1n] }, RangeError, /4294967297/],
  [{ sequenceLengths: [1.5] }, TypeError, /sequenceLengths\[0\].*integer/],
  [{ sequenceLengths: ['1'] }, TypeError, /sequenceLengths/],
  [{ blankIndex: 3 }, RangeError, /blankIndex.*-3 to 2/],
  [{ blankIndex: -4 }, RangeError, /blankIndex.*-4/],
  [{ mergeRepeated: 1 }, TypeError, /mergeRepeated/],
])('rejects %p', (options, ErrorClass, message) => {
  expectError(() => ctcGreedyDecode(full([1, 2, 3], 0), options), ErrorClass, message);
});
