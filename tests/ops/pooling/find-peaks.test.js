import { findPeaks, full } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, createRandom, FLOAT_DTYPES } from '../../support/random.js';
import { expectTensor, getValues } from '../../support/values.js';
import { createLine } from './inputs.js';
import { computeWindows, findFirstMaximum } from './reference.js';

const { floor } = Math;

function checkPeaks(x, options) {
  const { kernelSize = 3, threshold = -Infinity, maxPeaks } = options;
  const values = getValues(x);
  const [channelCount, height, width] = x.shape.slice(-3);
  const { windows } = computeWindows([1, channelCount, height, width], {
    kernelShape: [kernelSize, kernelSize],
    autoPad: 'SAME_UPPER',
  });
  const peaks = windows
    .flatMap(({ indices }, i) =>
      values[i] > threshold && values[i] === values[findFirstMaximum(values, indices)] ? i : [],
    )
    .sort((a, b) => values[b] - values[a] || a - b)
    .slice(0, maxPeaks);
  const { scores, positions } = runOnEveryMemoryKind([x], (input) => findPeaks(input, options));
  const expectedScores = peaks.map((index) => values[index]);
  const expectedPositions = peaks.flatMap((i) => [floor(i / width / height), floor(i / width) % height, i % width]);
  expectTensor(scores, x.dtype, [peaks.length], expectedScores);
  expectTensor(positions, 'int32', [peaks.length, 3], expectedPositions);
}

describe('findPeaks', () => {
  test('matches the reference, with sparse or dense candidates', () => {
    checkProperty(100, (random) => {
      const { nextInt, pickOne } = random;
      const shape = [nextInt(1, 3), nextInt(1, 14), nextInt(1, 40)];
      checkPeaks(random.tensor(pickOne(FLOAT_DTYPES), shape, { special: pickOne([0, 0.01]) }), {
        kernelSize: pickOne([1, 3, 3, 5, 9]),
        threshold: pickOne([-Infinity, 0, 96, 98.1]),
        maxPeaks: pickOne([undefined, 0, 1, 30]),
      });
    });
  });

  test.each([
    [[1, 2, 1, 40], { kernelSize: 21 }],
    [[50, 33, 35], { maxPeaks: 20 }],
    [[1, 260, 131], { threshold: 97 }],
    [[1, 260, 131], { kernelSize: 5 }],
  ])('matches the reference for shape %j and %j', (shape, options) => {
    checkPeaks(createRandom(shape.at(-1)).tensor('float32', shape, { special: 0.001 }), options);
  });

  test('a peak must exceed the threshold, compared exactly', () => {
    expect([...findPeaks(createLine([1, 0, 0, 0, 2]), { threshold: 1 }).scores.data]).toEqual([2]);
    expect([...findPeaks(createLine([1, 0, 0, 0, 2]), { threshold: 1 - 1e-12 }).scores.data]).toEqual([2, 1]);
  });

  test.each(FLOAT_DTYPES)('a threshold beyond the range of %s is compared exactly', (dtype) => {
    const x = createLine([Infinity, -Infinity, -Infinity, -1], dtype);
    const getScores = (threshold) => [...findPeaks(x, { kernelSize: 1, threshold }).scores.data];
    expect([Infinity, 1e300, -1e300].map(getScores)).toEqual([[], [Infinity], [Infinity, -1]]);
  });

  test('ties stay in memory order across rows too long for a tile', () => {
    const x = full([1, 3, 100_000], 0);
    x.data[99_000] = x.data[200_000] = 1;
    expect([...findPeaks(x, { threshold: 0 }).positions.data]).toEqual([0, 0, 99_000, 0, 2, 0]);
  });

  test('an empty heatmap has no peaks', () => {
    const { scores, positions } = findPeaks(full([2, 0, 3], 0));
    expect([scores.shape, positions.shape]).toEqual([[0], [0, 3]]);
  });

  test.each([
    [[2, 1, 3, 3], {}, /heatmap.*\[2, 1, 3, 3\]/],
    [[1, 3, 3], { kernelSize: 2 }, /kernelSize.*odd.*2/],
    [[1, 3, 3], { threshold: Number.NaN }, /threshold.*NaN/],
    [[1, 3, 3], { maxPeaks: -1 }, /maxPeaks.*-1/],
  ])('rejects %j with %j', (shape, options, message) => {
    expectError(() => findPeaks(full(shape, 0), options), RangeError, message);
  });
});
