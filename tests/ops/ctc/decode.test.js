import { cast, createCtcDecoder, full, tensor } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, createRandom, FLOAT_DTYPES } from '../../support/random.js';
import {
  createPathHypothesis,
  createPeakedFrames,
  createRandomModel,
  enumeratePrefixes,
  expectHypotheses,
  listHypotheses,
  referenceBeamSearch,
  removeDuplicateTexts,
  sliceFrames,
} from './reference.js';

const { log, max } = Math;
const MAX_INT32 = 2 ** 31 - 1;
const createDecoder = (vocabulary, input = 'probs') => createCtcDecoder({ vocabulary, blankIndex: 0, input });
const createFrames = (classCount, ...values) => tensor(values, { shape: [values.length / classCount, classCount] });
const createEntries = (count) => Array.from({ length: count }, (_, id) => `<${id}>`);

describe('known cases', () => {
  const twice = createFrames(2, 0.6, 0.4, 0.6, 0.4);

  test('a beam sums alignments, and pruning drops rare classes', () => {
    const decode = (options) => createDecoder(['', 'a']).decode(twice, { beamWidth: 2, ...options });
    expect(decode()).toMatchObject({ text: 'a', logProb: expect.closeTo(log(0.64), 12) });
    expect(decode({ minTokenLogProb: -0.7 })).toMatchObject({ text: '', logProb: expect.closeTo(log(0.36), 12) });
    expect(decode({ minTokenLogProb: log(0.4) }).text).toBe('a');
    expect(decode({ minTokenLogProb: Infinity }).text).toBe('');
  });

  test('a batch has its lengths', () => {
    const x = tensor([0, 1, 0, 0, 0, 1, 0, 1, 0, 0, 0, 1], { shape: [2, 2, 3] });
    const results = createDecoder(['', 'a', 'b']).decodeBatch(x, { sequenceLengths: [2, 1] });
    expect(results.map(({ text }) => text)).toEqual(['ab', 'a']);
  });

  test('allow acts before the search, on whole entries', () => {
    const decoder = createDecoder(['', 'l', '1l', '1']);
    const x = createFrames(4, 0.1, 0.4, 0.3, 0.2);
    expect(decoder.decode(x, { allow: '0123456789' }).tokens).toEqual([
      { id: 3, text: '1', start: 0, end: 1, prob: 0.2 },
    ]);
    expect([/\d/g, ['1l'], '1l', /^[a-z]+$/].map((allow) => decoder.decode(x, { allow }).text)).toEqual([
      '1',
      '1l',
      'l',
      'l',
    ]);
  });

  test('only ASCII spaces are trimmed', () => {
    const x = createFrames(3, 0, 1, 0, 0, 0, 1, 0, 1, 0);
    expect(createDecoder(['', ' ', '\u3000a\t']).decode(x).text).toBe('\u3000a\t');
  });

  test.each([1, 3])('width %i takes no frames, ties, and frames of no probability', (beamWidth) => {
    const decode = (x, options) => createDecoder(['', 'a', 'b']).decode(x, { beamWidth, ...options });
    expect(decode(createFrames(3))).toEqual({ text: '', logProb: 0, tokens: [], words: [], alternatives: [] });
    expect(decode(createFrames(3, 0, 0.5, 0.5)).text).toBe('a');
    expect(decode(createFrames(3, 0, 1, 0, 0, 0, 1, 0, 1, 0), { allow: 'a' })).toMatchObject({
      text: 'aa',
      logProb: -Infinity,
    });
    expect(decode(createFrames(3, 0, 5e-324, -1)).logProb).toBeCloseTo(log(5e-324), 9);
  });

  test('alternatives have distinct texts, and keep their own probabilities', () => {
    const x = createFrames(3, 0.01, 0.01, 0.98, 0.49, 0.5, 0.01);
    const hypotheses = listHypotheses(createDecoder(['', ' ', 'a']).decode(x, { beamWidth: 10, nBest: 2 }));
    expect(hypotheses.map(({ text }) => text)).toEqual(['a', '']);
    expect(hypotheses[0].logProb).toBeCloseTo(log(0.49 * 0.98 + 0.01 * 0.98 + 0.01 * 0.01), 9);
  });

  test('huge logits keep their softmax', () => {
    expect(createDecoder(['', 'a'], 'logits').decode([[1e30, 1e30]]).logProb).toBeCloseTo(log(0.5), 12);
  });
});

describe('against reference implementations', () => {
  const random = createRandom(1);
  const ENTRIES = ['a', 'b', 'ab', ' ', '𠮷', 'ba ', ''];

  test.each(FLOAT_DTYPES)('width 1 is the best path, in %s and across tiles', (dtype) => {
    for (const [length, classCount] of [
      [9, 1],
      [40, 5],
      [700, 33],
      [3, 17000],
    ]) {
      const peaks = Array.from({ length }, () => random.nextInt(0, classCount - 1));
      const model = createRandomModel(
        random,
        createEntries(classCount - 1),
        length,
        (t, id) => random.nextFloat() + 9 * (id === peaks[t]),
      );
      const result = runOnEveryMemoryKind([cast(model.x, { dtype })], (x) => model.decoder.decode(x));
      expectHypotheses(
        listHypotheses(result),
        [createPathHypothesis(model, peaks)],
        { float16: 0.02, float32: 1e-4 }[dtype],
      );
    }
  });

  test('an unlimited beam finds what enumeration does', () => {
    checkProperty(40, (random) => {
      const model = createRandomModel(random, ENTRIES.slice(0, random.nextInt(1, 4)), random.nextInt(0, 4));
      const prefixes = enumeratePrefixes(model).sort((a, b) => b.sum - a.sum);
      const result = model.decoder.decode(model.x, {
        beamWidth: MAX_INT32,
        nBest: MAX_INT32,
        minTokenLogProb: -Infinity,
      });
      expectHypotheses(
        listHypotheses(result),
        removeDuplicateTexts(prefixes.map(({ sum, best }) => ({ ...best, logProb: sum }))),
      );
    });
  });

  test('a narrow beam keeps what a map of whole prefixes does', () => {
    checkProperty(150, (random) => {
      const entries = ENTRIES.slice(0, random.nextInt(2, ENTRIES.length));
      const model = createRandomModel(random, entries, random.nextInt(1, 24));
      const beamWidth = random.nextInt(2, 7);
      const options = {
        beamWidth,
        nBest: random.nextInt(1, beamWidth),
        minTokenLogProb: random.pickOne([undefined, -3, -1.5, 0]),
        allow: random.nextInt(0, 3) === 3 ? entries.filter((_, i) => i === 0 || random.nextBoolean()) : undefined,
      };
      const result = runOnEveryMemoryKind([model.x], (x) => model.decoder.decode(x, options));
      expectHypotheses(listHypotheses(result), referenceBeamSearch(model, options).slice(0, options.nBest));
    });
  });

  test('a long search loses nothing when it collects its garbage', () => {
    const model = createRandomModel(random, ['a', 'b', 'c'], 700);
    const options = { beamWidth: 8, nBest: 8 };
    expectHypotheses(listHypotheses(model.decoder.decode(model.x, options)), referenceBeamSearch(model, options));
  });

  test('a beam finds a few candidates among many classes, in float32', () => {
    checkProperty(4, (random) => {
      const model = createRandomModel(
        random,
        createEntries(1500),
        14,
        (_, id) => random.nextFloat() * (id % 300 === 0 ? 30 : 1),
      );
      const options = { beamWidth: 4, nBest: 4, minTokenLogProb: -7 };
      const x = cast(model.x, { dtype: 'float32' });
      const result = runOnEveryMemoryKind([x], (input) => model.decoder.decode(input, options));
      expectHypotheses(listHypotheses(result), referenceBeamSearch(model, options), 1e-4);
    });
  });

  test.each([0, 63, 64, 575, 576, 599])('class %i of 600 is seen, be it likely, unlikely or NaN', (id) => {
    const decoder = createCtcDecoder({ vocabulary: createEntries(600), blankIndex: 1, input: 'probs' });
    const x = full([1, 600], -0);
    x.data.fill(0, 8).set([0.5], 1);
    const listAlternatives = (prob, minTokenLogProb) => {
      x.data[id] = prob;
      const options = { beamWidth: 3, nBest: 3, minTokenLogProb };
      const result = runOnEveryMemoryKind([x], (input) => decoder.decode(input, options));
      return result.alternatives.map(({ text }) => text);
    };
    expect([listAlternatives(0.25, log(0.25)), listAlternatives(1e-9), listAlternatives(1e-40, -Infinity)]).toEqual([
      [`<${id}>`],
      [],
      [`<${id}>`],
    ]);
    expectError(() => listAlternatives(Number.NaN), RangeError, /NaN/);
  });

  test('a batch is its sequences, one by one, whatever their padding holds', () => {
    for (const [frameCount, beamWidth] of [
      [6, 1],
      [6, 3],
      [900, 1],
      [900, 5],
    ]) {
      const { decoder, x } = createRandomModel(random, ['a', 'b'], 4 * frameCount);
      const sequenceLengths = [frameCount, 0, frameCount - 2, 1];
      x.data[3 * frameCount * 3 - 1] = Number.NaN;
      const options = { beamWidth, nBest: max(1, beamWidth - 1) };
      expect(decoder.decodeBatch({ ...x, shape: [4, frameCount, 3] }, { ...options, sequenceLengths })).toEqual(
        sequenceLengths.map((length, n) =>
          decoder.decode(sliceFrames(x, n * frameCount, n * frameCount + length), options),
        ),
      );
    }
    expect(createDecoder(['', 'a']).decodeBatch(full([0, 5, 2], 0))).toEqual([]);
  });
});

describe('errors', () => {
  const decoder = createDecoder(['', 'a', 'b']);

  test.each([
    [{ vocabulary: undefined }, TypeError, /vocabulary/],
    [{ vocabulary: ['', 1] }, TypeError, /vocabulary\[1\]/],
    [{ vocabulary: [] }, RangeError, /vocabulary/],
    [{ blankIndex: undefined }, TypeError, /blankIndex/],
    [{ blankIndex: 2 }, RangeError, /blankIndex.*2/],
    [{ input: undefined }, TypeError, /input/],
    [{ input: 'scores' }, RangeError, /input.*"scores"/],
  ])('a decoder with %p', (change, ErrorClass, message) => {
    const options = { vocabulary: ['', 'a'], blankIndex: 0, input: 'probs', ...change };
    expectError(() => createCtcDecoder(options), ErrorClass, /^createCtcDecoder: /, message);
  });

  test.each([
    [{ beamWidth: 0 }, RangeError, /beamWidth.*0/],
    [{ beamWidth: 2, nBest: 3 }, RangeError, /nBest.*2.*3/],
    [{ nBest: 0 }, RangeError, /nBest.*0/],
    [{ minTokenLogProb: Number.NaN }, RangeError, /minTokenLogProb/],
    [{ hotwords: ['a'] }, RangeError, /beamWidth.*hotwords/],
    [{ beamWidth: 2, hotwords: 'a' }, TypeError, /hotwords/],
    [{ hotwordWeight: Infinity }, RangeError, /hotwordWeight/],
    [{ allow: ['a', 'ab'] }, RangeError, /allow\[1\].*"ab"/],
    [{ allow: 'AB' }, RangeError, /allow must match an entry.*"AB"/],
    [{ allow: /\d/ }, RangeError, /allow must match an entry/],
    [{ allow: [] }, RangeError, /allow must match an entry/],
    [{ allow: '' }, RangeError, /allow must match an entry/],
    [{ allow: 'a-z0-9.-' }, RangeError, /RegExp \/\[a-z0-9\.\\-\]\//],
    [{ allow: 'abа-я' }, RangeError, /range/],
    [{ allow: 1 }, TypeError, /allow/],
  ])('a search with %p', (options, ErrorClass, message) => {
    expectError(() => decoder.decode(full([1, 3], 0), options), ErrorClass, message);
    expectError(() => decoder.stream(options), ErrorClass, message);
  });

  test('wrong shapes', () => {
    expectError(() => decoder.decode(full([2, 4], 0)), RangeError, /vocabulary's 3 .*4 classes.*classCount/);
    expectError(() => decoder.decode(full([2, 2, 3], 0)), RangeError, /one sequence/);
    expectError(() => decoder.decodeBatch(full([2, 3], 0)), RangeError, /rank 3/);
    expectError(() => decoder.decodeBatch(full([MAX_INT32, 0, 3], 0)), RangeError, /sequences/);
  });

  test.each([
    ['probs', [0, 1.002], /"probs".*1.002 in frame 1/],
    ['probs', [-0.5, -2], /"probs".*-0.5 in frame 1/],
    ['logProbs', [0.002, -1], /"logProbs".*0.002 in frame 1/],
    ['logits', [0, Infinity], /"logits".*Infinity in frame 1/],
    ['logits', [-Infinity, -Infinity], /"logits".*-Infinity in frame 1/],
    ['probs', [0.5, Number.NaN], /NaN.*frame 1/],
    ['logProbs', [Number.NaN, -1], /NaN.*frame 1/],
    ['logits', [0, Number.NaN], /NaN.*frame 1/],
  ])('%s of %p', (input, frame, message) => {
    const x = [[0.0009, 0], frame];
    const decoder = createDecoder(['', 'a'], input);
    for (const beamWidth of [1, 2])
      expectError(() => decoder.decode(x, { beamWidth, allow: 'a' }), RangeError, message);
    expectError(() => decoder.align(x, []), RangeError, message);
  });

  test('a hyphen that forms no range is a character', () => {
    for (const allow of ['a-', '-a', 'b-a', 'A-a', '9-a'])
      expect(decoder.decode([[0, 0.4, 0.3]], { allow }).text).toBe('a');
  });

  test('a result with too many tokens', () => {
    const x = createPeakedFrames(
      Array.from({ length: 4000 }, (_, t) => 1 + (t % 2)),
      3,
      0.99,
    );
    expect(() => decoder.decode(x, { beamWidth: 1100, nBest: 1100 })).toThrow(/nBest .*4194304 tokens/);
  });

  test('a beam that grows without bound', () => {
    expect(() => decoder.decode(full([99, 3], 0.3), { beamWidth: MAX_INT32 })).toThrow(/beamWidth must be at most/);
  });
});
