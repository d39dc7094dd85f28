import { readFileSync } from 'node:fs';
import { melSpectrogram } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { checkProperty, createRandom, FLOAT_DTYPES } from '../../support/random.js';
import { expectTensor } from '../../support/values.js';
import { createNoise, createWindow, expectMatchesReference, getRelativeTolerance } from './helpers.js';
import { referenceMelSpectrogram } from './reference.js';

const random = createRandom(1);
const librosa = JSON.parse(readFileSync(new URL('fixtures/librosa.json', import.meta.url), 'utf8'));
const expectMel = (x, options) => expectMatchesReference(melSpectrogram, referenceMelSpectrogram, x, options);

test.each(librosa.cases)('matches librosa on $count samples with $options', ({ count, options, shape, values }) => {
  const result = melSpectrogram(librosa.samples.slice(0, count), options);
  expectTensor(result, 'float32', shape, values, getRelativeTolerance(values));
});

test('matches the reference implementation with any options', () => {
  checkProperty(120, (random) => {
    const nFft = random.nextBoolean() ? random.nextInt(1, 140) : 16 * random.nextInt(1, 5);
    const winLength = random.nextBoolean() ? nFft : random.nextInt(1, nFft);
    expectMel(createNoise(random, random.nextInt(1, 3 * nFft), random.pickOne(FLOAT_DTYPES)), {
      sampleRate: random.pickOne([8000, 22050]),
      nFft,
      hopLength: random.nextInt(1 + (nFft >> 2), 2 * nFft),
      ...(random.nextBoolean() ? { winLength } : { window: createWindow(random, winLength) }),
      preemphasis: random.pickOne([undefined, 0.97]),
      nMels: random.nextInt(1, 20),
      fMin: random.pickOne([0, 300.5, 1100]),
      fMax: random.pickOne([undefined, 3001, 15000]),
      power: random.pickOne([2, 1, 0.8, 3]),
      center: random.nextBoolean(),
      padMode: random.pickOne(['constant', 'reflect']),
      htk: random.nextBoolean(),
      norm: random.pickOne(['slaney', 'none']),
    });
  });
});

test('matches the reference implementation across tiles of samples and of frames', () => {
  const x = createNoise(random, 20001);
  expectMel(x, { sampleRate: 8000, nFft: 16, hopLength: 13, nMels: 180, padMode: 'reflect', preemphasis: 0.5 });
  expectMel(x, { sampleRate: 8000, nFft: 16, hopLength: 17, nMels: 3 });
});

test.each([65536, 65521, 65534, 59049])('finds the flat spectrum of an impulse with nFft %i', (nFft) => {
  const impulse = new Float32Array(nFft).fill(3, 20000, 20001);
  const result = melSpectrogram(impulse, { sampleRate: 16000, nFft, nMels: 4, center: false });
  // The weights of a filter of area 1 sum to nFft / sampleRate.
  const energy = (3 * Math.sin((Math.PI * 20000) / nFft) ** 2) ** 2 * (nFft / 16000);
  expectTensor(result, 'float32', [4, 1], Array(4).fill(energy), { rtol: 1e-4 });
});

test('does not reuse the tables of a configuration that differs in one option', () => {
  const x = createNoise(random, 100);
  const base = { sampleRate: 8000, nFft: 32, hopLength: 16, winLength: 30, nMels: 4, fMax: 3500 };
  const changes = { sampleRate: 9000, nFft: 36, winLength: 20, nMels: 5, fMin: 99, fMax: 3e3, htk: true, norm: 'none' };
  for (const [name, value] of Object.entries(changes)) {
    expectMel(x, base);
    expectMel(x, { ...base, [name]: value });
  }
});

test('gives zeros for silence at any power, and NaN only in the frames that contain one', () => {
  const options = { sampleRate: 8000, nFft: 16, hopLength: 16, nMels: 1, center: false, power: 0.1 };
  const x = new Float32Array(80).fill(Number.NaN, 32, 33);
  expectTensor(melSpectrogram(x, options), 'float32', [1, 5], [0, 0, Number.NaN, 0, 0]);
  expectTensor(melSpectrogram([], { sampleRate: 8000, nMels: 2 }), 'float32', [2, 1], [0, 0]);
});

test('accepts the maximum hopLength', () => {
  expectMel(createNoise(random, 50), {
    sampleRate: 8000,
    nFft: 16,
    hopLength: 2 ** 31 - 1,
    nMels: 3,
    padMode: 'reflect',
  });
});

test.each([
  [{ sampleRate: undefined }, TypeError, /sampleRate must be a number/],
  [{ sampleRate: Infinity }, RangeError, /sampleRate must be positive and finite, received Infinity/],
  [{ nFft: 65537 }, RangeError, /nFft must be from 1 to 65536, received 65537/],
  [{ nFft: 64, winLength: 65 }, RangeError, /winLength must be from 1 to 64, received 65/],
  [{ nFft: 2, window: [1, 1, 1] }, RangeError, /window must be 1-D with 1 to 2 .*received shape \[3\]/],
  [{ winLength: 3, window: [1, 1] }, RangeError, /winLength must be absent or equal to the length of window, 2/],
  [{ window: 'hamming' }, RangeError, /window must be one of "hann"/],
  [{ preemphasis: Number.NaN }, RangeError, /preemphasis must be finite/],
  [{ hopLength: 0 }, RangeError, /hopLength must be at least 1/],
  [{ nMels: 2 ** 31 - 1 }, RangeError, /nMels/],
  [{ fMin: 4000 }, RangeError, /fMin must be at least 0 and below fMax, 4000, received 4000/],
  [{ fMax: Number.NaN }, RangeError, /fMax/],
  [{ power: 0 }, RangeError, /power/],
  [{ center: 1 }, TypeError, /center must be a boolean/],
  [{ norm: null }, TypeError, /norm/],
  [{ padMode: 'reflect' }, RangeError, /samples must not be empty/],
])('throws for %j', (options, ErrorClass, pattern) => {
  expectError(() => melSpectrogram([], { sampleRate: 8000, ...options }), ErrorClass, pattern);
});
