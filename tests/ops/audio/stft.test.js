import { istft, stft, tensor } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, createRandom, FLOAT_DTYPES } from '../../support/random.js';
import { expectTensor, getValues } from '../../support/values.js';
import { createNoise, createWindow, expectMatchesReference } from './helpers.js';
import { referenceIstft, referenceStft } from './reference.js';

function pickOptions(random) {
  const nFft = random.nextBoolean() ? random.nextInt(1, 40) : random.pickOne([16, 48, 67, 98, 134]);
  return {
    nFft,
    hopLength: random.nextInt(1 + (nFft >> 3), nFft + 1),
    window: random.nextBoolean() ? undefined : createWindow(random, random.pickOne([nFft, random.nextInt(1, nFft)])),
    center: !random.nextBoolean(),
  };
}

test('stft matches the reference implementation with any options', () => {
  checkProperty(100, (random) => {
    const options = { ...pickOptions(random), padMode: random.pickOne(['reflect', 'constant']) };
    const x = createNoise(random, random.nextInt(1, 500), random.pickOne(FLOAT_DTYPES));
    expectMatchesReference(stft, referenceStft, x, options, { atol: 1e-4 });
  });
});

test('istft of any spectrum matches the reference implementation, or throws if the windows do not overlap enough', () => {
  checkProperty(150, (random) => {
    const options = { ...pickOptions(random), length: random.pickOne([undefined, random.nextInt(0, 300)]) };
    const frameCount = random.nextInt(1, options.nFft > 40 ? 6 : 40);
    const spectrum = random.tensor(random.pickOne(FLOAT_DTYPES), [(options.nFft >> 1) + 1, frameCount, 2], {
      spread: 1,
    });
    const { values, envelope } = referenceIstft(getValues(spectrum), frameCount, options);
    const minEnvelope = Math.min(1, ...envelope);
    if (minEnvelope < 1e-11 || options.hopLength > (options.window?.length ?? options.nFft)) {
      expectError(() => istft(spectrum, options), RangeError, /overlap/);
      return;
    }
    const result = runOnEveryMemoryKind([spectrum], (x, out) => istft(x, { ...options, out }));
    expectTensor(result, 'float32', [values.length], values, { atol: 2e-6 / Math.sqrt(minEnvelope) });
  });
});

test.each([
  [{ nFft: 512, hopLength: 32 }, 140001],
  [{ nFft: 400, hopLength: 160 }, 30000],
  [{ nFft: 16, hopLength: 1 }, 17000],
  [{ nFft: 882 }, 9000],
  [{ nFft: 4099 }, 30000],
  [{ nFft: 65536 }, 150000],
])('istft inverts stft with %j, across tiles', (options, length) => {
  const x = createNoise(createRandom(length), length);
  const spectrum = runOnEveryMemoryKind([x], (samples, out) => stft(samples, { ...options, out }));
  const result = runOnEveryMemoryKind([spectrum], (input, out) => istft(input, { ...options, length, out }));
  expectTensor(result, 'float32', [length], x.data, { atol: 2e-5 });
});

test('a clip shorter than a frame has no frames, and no frames give no samples', () => {
  const spectrum = stft([1, 2], { nFft: 8, center: false });
  expect(spectrum.shape).toEqual([5, 0, 2]);
  expect(istft(spectrum, { nFft: 8 }).shape).toEqual([0]);
  expectTensor(istft(spectrum, { nFft: 8, length: 2 }), 'float32', [2], [0, 0]);
});

test('istft accepts a batch axis of 1', () => {
  const spectrum = stft([1, 2, 3, 4, 5, 6], { nFft: 8 });
  const result = istft(tensor(spectrum, { shape: [1, ...spectrum.shape] }), { nFft: 8 });
  expectTensor(result, 'float32', [6], [1, 2, 3, 4, 5, 6], { atol: 1e-5 });
});

test('istft leaves out unchanged if the windows do not overlap enough', () => {
  const out = new Float32Array(16).fill(7);
  const spectrum = tensor(new Float32Array(30), { shape: [5, 3, 2] });
  expectError(() => istft(spectrum, { nFft: 8, hopLength: 8, out }), RangeError, /overlap.*hopLength 8 for nFft 8/);
  expect(out).toEqual(new Float32Array(16).fill(7));
});

test.each([
  [{ nFft: undefined }, TypeError, /nFft must be an integer/],
  [{ nFft: 65537 }, RangeError, /nFft must be from 1 to 65536, received 65537/],
  [{ hopLength: 0 }, RangeError, /hopLength must be at least 1/],
  [{ window: [] }, RangeError, /window must be 1-D with 1 to 8/],
  [{ window: 'hamming' }, RangeError, /window must be one of "hann"/],
  [{ window: null }, TypeError, /window/],
])('stft and istft throw for %j', (changes, ErrorClass, pattern) => {
  expectError(() => stft([1], { nFft: 8, ...changes }), ErrorClass, pattern);
  expectError(() => istft(stft([1], { nFft: 8 }), { nFft: 8, ...changes }), ErrorClass, pattern);
});

test('istft throws for a spectrum of another nFft, and for a negative length', () => {
  const spectrum = stft([1], { nFft: 8 });
  expectError(
    () => istft(spectrum, { nFft: 16 }),
    RangeError,
    /\[9, frames, 2\] for nFft 16, received shape \[5, 1, 2\]/,
  );
  expectError(() => istft(spectrum, { nFft: 8, length: -1 }), RangeError, /length must be at least 0/);
});
