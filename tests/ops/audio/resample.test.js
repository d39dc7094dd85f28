import { createResampleStream, resample } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, createRandom, FLOAT_DTYPES } from '../../support/random.js';
import { expectTensor, getValues } from '../../support/values.js';
import { createNoise, pushInChunks } from './helpers.js';
import { referenceResample, tabulate } from './reference.js';

/** Polyphase with few and with many phases, equal rates, Farrow in both directions, and direct evaluation. */
const RATE_PAIRS = [
  [48000, 16000],
  [2, 3],
  [44100, 16000],
  [16000, 44100],
  [8000, 8000],
  [44101, 16000],
  [16000, 48001],
  [48000, 4],
];

function pickOptions(random) {
  const [inputRate, outputRate] = random.nextBoolean()
    ? random.pickOne(RATE_PAIRS)
    : [random.nextInt(8, 70), random.nextInt(1, 70)];
  return { inputRate, outputRate, filter: random.pickOne(['hann', 'kaiser-fast', undefined]) };
}

describe('resample', () => {
  test('matches the reference implementation at the edges and at random indices', () => {
    checkProperty(70, (random) => {
      const options = pickOptions(random);
      const x = createNoise(random, random.nextInt(0, random.pickOne([5, 600, 36000])), random.pickOne(FLOAT_DTYPES));
      const { shape, data } = runOnEveryMemoryKind([x], (samples, out) => resample(samples, { ...options, out }));
      expect(shape).toEqual([Math.ceil((x.shape[0] * options.outputRate) / options.inputRate)]);
      const indices = [0, data.length - 1, ...tabulate(20, () => Math.floor(random.nextFloat() * data.length))];
      const samples = getValues(x);
      for (const index of data.length > 0 ? new Set(indices) : []) {
        expect(Math.abs(data[index] - referenceResample(samples, index, options))).toBeLessThan(2e-5);
      }
    });
  });

  test.each([48000, 44100, 44101])('attenuates aliases by over 120 dB from %i Hz to 16 kHz', (inputRate) => {
    for (const hertz of [8200, 9000, 12345, 20000]) {
      const tone = Float32Array.from({ length: 6000 }, (_, i) => Math.sin((2 * Math.PI * hertz * i) / inputRate));
      const steadyState = resample(tone, { inputRate, outputRate: 16000 }).data.subarray(100, -100);
      expect(Math.max(...steadyState.map(Math.abs))).toBeLessThan(1e-6);
    }
  });

  test('accepts the extreme ratios', () => {
    expect(resample([1], { inputRate: 1, outputRate: 768000, filter: 'hann' }).shape).toEqual([768000]);
    expectTensor(resample([768000], { inputRate: 768000, outputRate: 1 }), 'float32', [1], [0.9475937], { rtol: 1e-6 });
    expectError(() => resample(new Float32Array(3000), { inputRate: 1, outputRate: 768000 }), RangeError, /at most/);
  });
});

describe('createResampleStream', () => {
  test('equals resample for any chunking, and again after flush', () => {
    checkProperty(100, (random) => {
      const options = pickOptions(random);
      const stream = createResampleStream(options);
      for (const maxLength of [3000, 40]) {
        const { data } = createNoise(random, random.nextInt(0, maxLength), random.pickOne(FLOAT_DTYPES));
        const expected = resample(data, options);
        expectTensor(expected, 'float32', expected.shape, pushInChunks(random, stream, data, expected.data.length));
      }
    });
  });

  test('keeps its tables when the cache replaces its memory', () => {
    const options = { inputRate: 3, outputRate: 2 };
    const stream = createResampleStream(options);
    const { data } = createNoise(createRandom(1), 100000);
    // Each of these tables takes almost 2 MiB.
    for (let inputRate = 900; inputRate < 910; inputRate++) resample([], { inputRate, outputRate: 1 });
    const expected = resample(data, options);
    expectTensor(expected, 'float32', expected.shape, [...stream.push(data).data, ...stream.flush().data]);
  });

  test('writes to the leading part of out, and is unchanged by an out that is too short', () => {
    const options = { inputRate: 2, outputRate: 1, filter: 'hann' };
    const { data } = createNoise(createRandom(1), 100);
    const stream = createResampleStream(options);
    expectError(() => stream.push(data, { out: new Float32Array(3) }), RangeError, /out must have length at least/);
    expectError(() => stream.push(data, { out: new Float64Array(99) }), TypeError, /out/);
    const out = new Float32Array(60).fill(7);
    const result = stream.push(data, { out });
    expect(result.data.buffer).toBe(out.buffer);
    expect(out.subarray(result.data.length).every((value) => value === 7)).toBe(true);
    expectError(() => stream.flush({ out: new Float32Array(0) }), RangeError, /out/);
    expectTensor(resample(data, options), 'float32', [50], [...result.data, ...stream.flush().data]);
  });
});

test.each([
  [{ inputRate: undefined }, TypeError, /inputRate must be an integer/],
  [{ inputRate: 44100.5 }, TypeError, /inputRate must be an integer/],
  [{ inputRate: 0 }, RangeError, /inputRate must be from 1 to 768000, received 0/],
  [{ outputRate: 768001 }, RangeError, /outputRate must be from 1 to 768000, received 768001/],
  [{ filter: 'linear' }, RangeError, /filter must be one of "kaiser-best", "kaiser-fast", "hann"/],
])('resample and createResampleStream throw for %j', (changes, ErrorClass, pattern) => {
  const options = { inputRate: 8000, outputRate: 16000, ...changes };
  expectError(() => resample([], options), ErrorClass, pattern);
  expectError(() => createResampleStream(options), ErrorClass, pattern);
});
