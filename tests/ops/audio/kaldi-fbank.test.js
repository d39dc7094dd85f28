import { createFbankStream, kaldiFbank } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { checkProperty, createRandom, FLOAT_DTYPES } from '../../support/random.js';
import { expectTensor } from '../../support/values.js';
import { createNoise, expectMatchesReference, pushInChunks } from './helpers.js';
import { referenceKaldiFbank } from './reference.js';

const expectFbank = (x, options) => expectMatchesReference(kaldiFbank, referenceKaldiFbank, x, options, { atol: 2e-3 });

function pickOptions(random) {
  return {
    sampleRate: random.pickOne([4000, 5512.5]),
    nMels: random.nextInt(1, 12),
    frameLengthMs: random.nextInt(4, 50) / 2,
    frameShiftMs: random.nextInt(1, 100) / 4,
    snipEdges: random.nextBoolean(),
    window: random.pickOne(['povey', 'hamming', 'hann', 'rectangular']),
    fMin: random.pickOne([20, 0, 125]),
    fMax: random.pickOne([0, -400, 1500]),
    scale: random.pickOne([1, 32768, 0.3]),
  };
}

describe('kaldiFbank', () => {
  test.each([0, 399, 400, 1200])('matches the reference implementation with the defaults on %i samples', (length) => {
    expectFbank(createNoise(createRandom(length), length), {});
  });

  test('matches the reference implementation with any options', () => {
    checkProperty(80, (random) => {
      expectFbank(createNoise(random, random.nextInt(0, 300), random.pickOne(FLOAT_DTYPES)), pickOptions(random));
    });
  });

  test('matches the reference implementation across tiles', () => {
    expectFbank(createNoise(createRandom(1), 20000), {
      sampleRate: 1000,
      nMels: 10,
      frameLengthMs: 15,
      snipEdges: false,
    });
  });

  test('removes a large DC offset exactly', () => {
    const result = kaldiFbank(new Float32Array(400).fill(12345.678));
    expectTensor(result, 'float32', [1, 80], Array(80).fill(-23 * Math.LN2), { atol: 1e-5 });
  });
});

describe('createFbankStream', () => {
  test('equals kaldiFbank for any chunking, and again after flush', () => {
    checkProperty(150, (random) => {
      const options = random.nextBoolean() ? pickOptions(random) : { snipEdges: random.nextBoolean() };
      const stream = createFbankStream(options);
      for (const maxLength of [2000, 60]) {
        const { data } = createNoise(random, random.nextInt(0, maxLength), random.pickOne(FLOAT_DTYPES));
        const expected = kaldiFbank(data, options);
        expectTensor(expected, 'float32', expected.shape, pushInChunks(random, stream, data, expected.data.length));
      }
    });
  });

  test('returns each frame as soon as it is complete', () => {
    const stream = createFbankStream({ nMels: 3 });
    const getFrameCount = (length) => stream.push(new Float32Array(length)).shape[0];
    expect([399, 1, 159, 1, 320].map(getFrameCount)).toEqual([0, 1, 0, 1, 2]);
    expect(stream.flush().shape).toEqual([0, 3]);
  });
});

test.each([
  [{ sampleRate: 0 }, /sampleRate must be positive and finite/],
  [{ sampleRate: 40 }, /fMin must be at least 0 and below 20 Hz/],
  [{ fMax: 8001 }, /fMax must be above -8000 and at most 8000 .*received 8001/],
  [{ fMin: -1 }, /fMin/],
  [{ scale: Infinity }, /scale must be finite/],
  [{ frameLengthMs: 0.1 }, /frameLengthMs must span 2 to 65536 samples at 16000 Hz, received 0.1/],
  [{ frameShiftMs: Number.NaN }, /frameShiftMs/],
  [{ nMels: 0 }, /nMels/],
  [{ window: 'blackman' }, /window must be one of "povey", "hamming", "hann", "rectangular"/],
])('kaldiFbank and createFbankStream throw for %j', (options, pattern) => {
  expectError(() => kaldiFbank([], options), RangeError, pattern);
  expectError(() => createFbankStream(options), RangeError, /^createFbankStream/, pattern);
});
