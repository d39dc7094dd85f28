import { gzipSync } from 'node:zlib';
import { createCtcDecoder, parseArpa } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty } from '../../support/random.js';
import { createRandomModel, expectHypotheses, listHypotheses, referenceBeamSearch } from './reference.js';
import { SMALL_ARPA } from './samples.js';

const { LN10 } = Math;
const WORDS = ['a', 'b', 'ab', 'ba', 'aab', 'é', 'abababababa'];

/** A model whose n-grams need not include their prefixes and suffixes, and its reference scorer. */
function createRandomLanguageModel(random, words = WORDS, ngramCount = 40) {
  const order = random.nextInt(1, 6);
  const unigrams = ['<s>', '</s>', ...words, ...(random.nextBoolean() ? ['<unk>'] : [])];
  const pickWord = () => unigrams[Math.floor(random.nextFloat() * unigrams.length)];
  const ngrams = new Map();
  const sections = Array.from({ length: order }, (_, k) => {
    const keys =
      k === 0 ? unigrams : Array.from({ length: ngramCount }, () => Array.from({ length: k + 1 }, pickWord).join(' '));
    return [...new Set(keys)].map((key) => {
      const weights = [-3 * random.nextFloat(), 0.3 - random.nextFloat()].map(Math.fround);
      ngrams.set(key, weights);
      return `${weights[0]}\t${key}${k + 1 < order ? `\t${weights[1]}` : ''}\n`;
    });
  });
  const header = sections.map((lines, k) => `ngram ${k + 1}=${lines.length}\n`).join('');
  const text = `\\data\\\n${header}${sections.map((lines, k) => `\n\\${k + 1}-grams:\n${lines.join('')}`).join('')}\\end\\\n`;

  const scoreNgram = (ngram) =>
    ngrams.get(ngram.join(' '))?.[0] ??
    (ngram.length === 1 ? -100 : (ngrams.get(ngram.slice(0, -1).join(' '))?.[1] ?? 0) + scoreNgram(ngram.slice(1)));
  const scorePrefix = (sentence) => {
    const tokens = ['<s>', ...sentence.map((word) => (ngrams.has(word) ? word : '<unk>'))];
    return sentence.reduce((sum, _, i) => sum + LN10 * scoreNgram(tokens.slice(0, i + 2).slice(-order)), 0);
  };
  return { text, scorePrefix };
}

describe('parseArpa', () => {
  const scoreSample = (model) => [['a', 'b'], ['b', 'c', 'a'], []].map((words) => model.scoreWords(words));

  test('scores with back-off', () => {
    const model = parseArpa(SMALL_ARPA);
    expect([model.order, model.ngramCounts]).toEqual([2, [6, 3]]);
    expect(scoreSample(model)).toEqual([-0.875, -5.875, -1.5].map((log10Prob) => expect.closeTo(log10Prob * LN10, 9)));
  });

  test('matches the reference implementation at every order', () => {
    checkProperty(40, (random) => {
      const { text, scorePrefix } = createRandomLanguageModel(random);
      const words = Array.from({ length: random.nextInt(0, 9) }, () => random.pickOne([...WORDS, 'zz']));
      expect(parseArpa(text).scoreWords(words)).toBeCloseTo(scorePrefix([...words, '</s>']), 8);
    });
  });

  test('reads a file of many tiles', () => {
    checkProperty(2, (random) => {
      const words = Array.from({ length: 3000 }, (_, i) => i.toString(7));
      const { text, scorePrefix } = createRandomLanguageModel(random, words, 2000);
      const bytes = { shape: [text.length], data: new Uint8Array(Buffer.from(text)) };
      const score = runOnEveryMemoryKind([bytes], ({ data }) => parseArpa(data).scoreWords(words.slice(0, 500)));
      expect(score).toBeCloseTo(scorePrefix([...words.slice(0, 500), '</s>']), 6);
    });
  });

  test.each([
    ['CRLF and a BOM', `\ufeff${SMALL_ARPA.replaceAll('\n', '\r\n')}`],
    ['spaces', SMALL_ARPA.replaceAll('\t', '  ').replaceAll('\n', ' \n ').replaceAll('=', ' =   ')],
    ['a header comment', `Beginning of data mark: \\data\\\nngram 1=nr\n\n${SMALL_ARPA}`],
    ['no empty lines', SMALL_ARPA.replaceAll('\n\n', '\n').trim()],
    [
      'other number formats',
      SMALL_ARPA.replace('-0.75', '-7.5E-01').replace('-0.5\ta', '-.5\ta').replace('-99', '-inf'),
    ],
    ['<UNK>', SMALL_ARPA.replace('<unk>', '<UNK>')],
    ['an empty section', SMALL_ARPA.replace('2=3', '2=3\nngram 3=0')],
    ['a second </s>', SMALL_ARPA.replace('1=6', '1=7').replace('\tab', '\tab\n0\t</s>\t-0.5')],
    ['a Buffer', Buffer.from(SMALL_ARPA)],
    ['an ArrayBuffer', new Uint8Array(Buffer.from(SMALL_ARPA)).buffer],
  ])('accepts %s', (_, text) => {
    expect(scoreSample(parseArpa(text))).toEqual(scoreSample(parseArpa(SMALL_ARPA)));
  });

  test('rejects every truncation, and names the line', () => {
    for (let length = 0; length < SMALL_ARPA.trim().length; length++) {
      expect(() => parseArpa(SMALL_ARPA.slice(0, length))).toThrow(/^parseArpa: .*line \d+/);
    }
  });

  test.each([
    [SMALL_ARPA.replace('-0.75', '-0,75'), /line 9 .*"-0,75 a -0.25"/],
    [SMALL_ARPA.replace('-0.75', 'nan'), /line 9 /],
    [SMALL_ARPA.replace('-0.75', '0.75'), /line 9 .*at most 0/],
    [SMALL_ARPA.replace('a b', 'a'), /line 15 /],
    [SMALL_ARPA.replace('a b', 'a b a'), /line 15 /],
    [SMALL_ARPA.replace('a b', 'a c'), /line 15 .*among the 1-grams/],
    [SMALL_ARPA.replace('a b', '<s> a'), /line 15 .*duplicate/],
    [SMALL_ARPA.replace('2=3', '2=2'), /line 16 .*as many n-grams as declared/],
    [SMALL_ARPA.replace('2=3', '2=4'), /4 2-grams .*3 .*line 18/],
    [SMALL_ARPA.replace('2=3', '2=60000000'), /at most 50000000 n-grams/],
    [`\\data\\\n${[1, 2, 3, 4, 5, 6, 7].map((order) => `ngram ${order}=0\n`).join('')}`, /line 8 .*at most 6/],
    [SMALL_ARPA.replaceAll('\n', '\r'), /lone CR/],
    [gzipSync(SMALL_ARPA), /gzip/],
    [gzipSync(SMALL_ARPA).toString(), /gzip/],
    ['mmap lm http://kheafield.com/code format version 5\n\0', /KenLM binary/],
    [Buffer.from(`\ufeff${SMALL_ARPA}`, 'utf16le'), /UTF-16/],
    [Uint8Array.of(1, 2, 3, 0), /binary/],
    ['<!DOCTYPE html><html></html>', /HTML/],
  ])('rejects damaged file %#', (text, message) => {
    expectError(() => parseArpa(text), RangeError, /^parseArpa: /, message);
  });
});

describe('shallow fusion', () => {
  test('a beam keeps what the reference implementation does, with the same scores', () => {
    checkProperty(80, (random) => {
      const entries = ['a', 'b', ' ', ' a', 'ab', 'b a', 'é', ''].slice(0, random.nextInt(3, 8));
      const model = createRandomModel(random, entries, random.nextInt(0, 10));
      const { text, scorePrefix } = createRandomLanguageModel(random);
      const weights = {
        alpha: random.pickOne([undefined, 0.1, 0, -0.2]),
        beta: random.pickOne([undefined, -1, 4]),
        unknownWordPenalty: random.pickOne([undefined, 0, -3]),
      };
      const { alpha = 0.5, beta = 1.5, unknownWordPenalty = 23 } = weights;
      const scoreIds = (ids, isFinal) => {
        const pieces = ids
          .map((id) => model.vocabulary[id])
          .join('')
          .split(' ');
        if (!isFinal && WORDS.some((word) => word.startsWith(pieces.at(-1)))) pieces.pop();
        const words = pieces.filter((word) => word !== '');
        const penalty = unknownWordPenalty * words.filter((word) => !WORDS.includes(word)).length;
        return alpha * (scorePrefix(isFinal ? [...words, '</s>'] : words) - penalty) + beta * words.length;
      };
      const beamWidth = random.nextInt(2, 6);
      const options = { beamWidth, nBest: beamWidth, languageModel: parseArpa(text), ...weights };
      const actual = listHypotheses(runOnEveryMemoryKind([model.x], (x) => model.decoder.decode(x, options)));
      const expected = referenceBeamSearch(model, options, scoreIds);
      expectHypotheses(actual, expected);
      expect(actual.map(({ score }) => score)).toEqual(expected.map(({ score }) => expect.closeTo(score, 6)));
    });
  });

  const decoder = createCtcDecoder({ vocabulary: ['', 'a', 'b'], blankIndex: 0, input: 'probs' });
  const languageModel = parseArpa(SMALL_ARPA);

  test('score includes hotword bonuses, in a batch too', () => {
    const options = { beamWidth: 4, languageModel, hotwords: ['b'] };
    const [{ text, logProb, score }] = decoder.decodeBatch([[[0, 0.6, 0.4]]], options);
    expect([text, score]).toEqual(['b', expect.closeTo(logProb + 0.5 * languageModel.scoreWords(['b']) + 1.5 + 2, 9)]);
  });

  test('the model survives a search that grows its memory', () => {
    const score = languageModel.scoreWords(['a']);
    decoder.decode(new Array(22).fill([0.4, 0.3, 0.3]), { beamWidth: 20_000, languageModel });
    expect(languageModel.scoreWords(['a'])).toBe(score);
  });

  test.each([
    [{ languageModel }, RangeError, /beamWidth .*languageModel/],
    [{ beamWidth: 2, languageModel: SMALL_ARPA }, TypeError, /languageModel .*parseArpa/],
    [{ beamWidth: 2, languageModel, alpha: Number.NaN }, RangeError, /alpha/],
    [{ beamWidth: 2, languageModel, beta: '1' }, TypeError, /beta/],
  ])('rejects invalid options %#', (options, ErrorClass, message) => {
    expectError(() => decoder.decode([[1, 0, 0]], options), ErrorClass, message);
  });

  test('rejects a right-to-left vocabulary in visual order', () => {
    const hebrew = createCtcDecoder({ vocabulary: ['', 'א'], blankIndex: 0, input: 'probs', visualOrder: true });
    expectError(() => hebrew.stream({ beamWidth: 2, languageModel }), RangeError, /visualOrder/);
  });
});
