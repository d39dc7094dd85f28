import { whisperLogMel } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { createRandom } from '../../support/random.js';
import { createNoise, expectMatchesReference } from './helpers.js';
import { referenceWhisperLogMel } from './reference.js';

test.each([0, 1, 150, 470, 2000, 15990, 16000])('matches the reference implementation on %i samples', (length) => {
  const x = createNoise(createRandom(length), length);
  expectMatchesReference(whisperLogMel, referenceWhisperLogMel, x, { nMels: 20, seconds: 1 }, { atol: 1e-4 });
});

test.each([0, 10])('derives its lower bound from an impulse in second %i, across tiles', (second) => {
  const computeFeatures = (seconds, impulseSecond) => {
    const index = 16000 * impulseSecond + 9000;
    return whisperLogMel(new Float32Array(16000 * seconds).fill(100, index, index + 1), { nMels: 2048, seconds }).data;
  };
  const short = computeFeatures(1, 0);
  const [lowerBound] = short;
  expect(lowerBound).toBeCloseTo(short.reduce((a, b) => Math.max(a, b)) - 2, 5);
  const getExpected = (mel, frame) => (frame >= 0 && frame < 100 ? short[100 * mel + frame] : lowerBound);
  const long = computeFeatures(11, second);
  expect(long.every((value, i) => value === getExpected((i / 1100) | 0, (i % 1100) - 100 * second))).toBe(true);
});

test('covers 30 seconds with 80 filters by default', () => {
  expect(whisperLogMel(new Float32Array(480000)).shape).toEqual([80, 3000]);
});

test('gives NaN everywhere for one NaN sample', () => {
  expect(whisperLogMel([0, Number.NaN], { seconds: 1 }).data.every(Number.isNaN)).toBe(true);
});

test('throws for longer audio and invalid durations', () => {
  expectError(() => whisperLogMel(new Float32Array(480001)), RangeError, /at most 480000.*received 480001/);
  expectError(() => whisperLogMel([], { seconds: 0 }), RangeError, /seconds/);
  expectError(() => whisperLogMel([], { seconds: 2 ** 31 - 1 }), RangeError, /at most 2147483647 elements/);
});
