import { cast, createCtcDecoder, full, parseArpa } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { expectSameResult } from '../../support/memory-kinds.js';
import { checkProperty, createRandom, FLOAT_DTYPES } from '../../support/random.js';
import { createRandomModel, sliceFrames } from './reference.js';
import { SMALL_ARPA } from './samples.js';

const { min } = Math;
const random = createRandom(1);

test('after any chunks, a stream gives exactly what decode does for the frames so far', () => {
  const ENTRIES = ['a', ' ', ' b', 'a ', '', '<0xE7>', '<0x8C>'];
  checkProperty(60, (random) => {
    const length = random.pickOne([0, 9, 40, 300]);
    const model = createRandomModel(random, ENTRIES.slice(0, random.nextInt(3, ENTRIES.length)), length);
    const x = cast(model.x, { dtype: random.pickOne(FLOAT_DTYPES) });
    const beamWidth = random.nextInt(1, 6);
    const options = {
      beamWidth,
      nBest: random.nextInt(1, beamWidth),
      hotwords: beamWidth > 1 && random.nextBoolean() ? ['a b', 'aa', 'ba a'] : undefined,
      languageModel: beamWidth > 1 && random.nextBoolean() ? parseArpa(SMALL_ARPA) : undefined,
    };
    const stream = model.decoder.stream(options);
    for (let start = 0, end = 0; start < length; start = end) {
      end = min(length, start + random.pickOne([1, 0, 2, 9, length >> 2]));
      expectSameResult(stream.push(sliceFrames(x, start, end)), model.decoder.decode(sliceFrames(x, 0, end), options));
    }
  });
});

test('reset starts a new sequence with the same options', () => {
  const { decoder, x } = createRandomModel(random, ['a', 'b'], 20);
  const options = { beamWidth: 3, nBest: 2, hotwords: ['ab'] };
  const stream = decoder.stream(options);
  stream.push(sliceFrames(x, 5, 20));
  stream.reset();
  expectSameResult(stream.push(x), decoder.decode(x, options));
});

test('a stream with many hotwords equals decode', () => {
  const { decoder, x } = createRandomModel(random, [...'abcdef'], 30);
  const hotwords = Array.from({ length: 3000 }, () =>
    Array.from({ length: 10 }, () => random.pickOne('abcdef')).join(''),
  );
  const expected = decoder.decode(x, { beamWidth: 4, hotwords });
  const stream = decoder.stream({ beamWidth: 4, hotwords });
  stream.push(sliceFrames(x, 0, 10));
  expectSameResult(stream.push(sliceFrames(x, 10, 30)), expected);
});

test('a long input gives the same result whole or in chunks, and earlier results do not change', () => {
  const length = 20_000;
  const decoder = createCtcDecoder({ vocabulary: ['', 'a', 'b', ' '], blankIndex: 0, input: 'logits' });
  const x = random.tensor('float32', [length, 4], { spread: 9 });
  const options = { beamWidth: 4 };
  const stream = decoder.stream(options);
  const results = [];
  for (let start = 0; start < length; start += 100) results.push(stream.push(sliceFrames(x, start, start + 100)));
  results.at(-2).tokens[0].id = 99;
  expectSameResult(results.at(-1), decoder.decode(x, options));
  expectSameResult(results[19], decoder.decode(sliceFrames(x, 0, 2000), options));
});

test.each([1, 16])('a stream of width %i that discards many tokens equals decode', (beamWidth) => {
  const length = beamWidth === 1 ? 40_000 : 12_000;
  const decoder = createCtcDecoder({ vocabulary: ['', 'a', 'b', ' '], blankIndex: 0, input: 'logits' });
  const x = random.tensor('float32', [length, 4], { spread: 9 });
  const options = { beamWidth, nBest: min(beamWidth, 3) };
  const stream = decoder.stream(options);
  let early;
  for (let start = 0; start < length - 1; start++) {
    const result = stream.push(sliceFrames(x, start, start + 1));
    if (start === 999) early = result;
  }
  const result = stream.push(sliceFrames(x, length - 1, length));
  expect(JSON.stringify(result, ['text', 'logProb', 'alternatives'])).toBe(
    JSON.stringify(decoder.decode(x, options), ['text', 'logProb', 'alternatives']),
  );
  expectSameResult(result.tokens, decoder.decode(x, options).tokens);
  expectSameResult(early, decoder.decode(sliceFrames(x, 0, 1000), options));
});

test('a push that throws leaves the stream unchanged', () => {
  const { decoder, x } = createRandomModel(random, ['a', 'b'], 20);
  const options = { beamWidth: 3, nBest: 3 };
  const stream = decoder.stream(options);
  stream.push(sliceFrames(x, 0, 10));
  const invalidFrames = cast(sliceFrames(x, 10, 20), { dtype: 'float32' });
  invalidFrames.data[3 * 7] = Number.NaN;
  expectError(() => stream.push(invalidFrames), RangeError, /^push: frames .*NaN.*frame 17/);
  expectError(() => stream.push(full([1, 4], 0)), RangeError, /vocabulary/);
  expectError(() => stream.push(null), TypeError, /frames/);
  expect(stream.push(sliceFrames(x, 10, 20))).toEqual(decoder.decode(x, options));
});

test('a stream keeps logProb -Infinity after a frame of probability 0', () => {
  const stream = createCtcDecoder({ vocabulary: ['', 'a'], blankIndex: 0, input: 'probs' }).stream({ beamWidth: 2 });
  stream.push([[0, 0]]);
  expect(stream.push([[0, 1]])).toMatchObject({ text: 'a', logProb: -Infinity });
});
