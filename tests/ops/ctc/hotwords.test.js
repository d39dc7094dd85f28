import { createCtcDecoder } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { checkProperty } from '../../support/random.js';
import {
  countMatchedCharacters,
  createPeakedFrames,
  createRandomModel,
  enumeratePrefixes,
  expectHypotheses,
  joinTokens,
  listHypotheses,
  removeDuplicateTexts,
} from './reference.js';

const LETTERS = ['', ' ', ...'abcdefghijklmnopqrstuvwxyz'];
const createDecoder = (vocabulary = LETTERS) => createCtcDecoder({ vocabulary, blankIndex: 0, input: 'probs' });

/** Two frames per character. `?` is a doubtful frame: x at 0.6, else o. */
function encodeText(text, probability) {
  return [...text].flatMap((character) => {
    const frames = createPeakedFrames([LETTERS.indexOf(character), 0], LETTERS.length, probability);
    return character === '?' ? [LETTERS.map((letter) => ({ x: 0.6, o: 0.4 })[letter] ?? 0), frames[1]] : frames;
  });
}

function pickHotwords(random, pieces) {
  const pickHotword = () => Array.from({ length: random.nextInt(0, 6) }, () => random.pickOne(pieces)).join('');
  return Array.from({ length: random.nextInt(1, 4) }, pickHotword);
}

test.each([
  ['new york is', ['new york times'], 'new york is'],
  ['international community', ['internationalization'], 'international community'],
  ['internationalisation', ['internationalization'], 'internationalisation'],
  ['new y?rk times or new york is', ['new york times'], 'new york times or new york is'],
  ['new y?rk is', ['new york times'], 'new yxrk is'],
  ['d?g d?gs h?td?g d?g', [' dog '], 'dog dxgs hxtdxg dog'],
])('%j with the hotwords %j decodes as %j, in a stream too', (text, hotwords, expected) => {
  for (const probability of [0.99, 0.998]) {
    for (const beamWidth of [2, 4, 50]) {
      const frames = encodeText(text, probability);
      const stream = createDecoder().stream({ beamWidth, hotwords });
      const result = createDecoder().decode(frames, { beamWidth, hotwords });
      expect(frames.map((frame) => stream.push([frame])).at(-1)).toEqual(result);
      // At width 2, a partial match may displace the alternative that a later frame would have preferred.
      if (beamWidth > 2 || !text.includes('?')) expect(result.text).toBe(expected);
    }
  }
});

test('a partial match deletes no doubtful text after an earlier match', () => {
  const frames = encodeText('new y?rk times or new york ok', 0.98);
  const { text } = createDecoder().decode(frames, { beamWidth: 4, hotwords: ['new york times'] });
  expect(text).toBe('new york times or new york ok');
});

test('a weight above the default can override a frame of probability 0.99', () => {
  const options = { beamWidth: 30, hotwords: ['cot'], hotwordWeight: 5 };
  expect(createDecoder().decode(encodeText('cat', 0.99), options).text).toBe('cot');
});

test('without confident frames, an unlimited beam ranks by logProb plus the bonus', () => {
  checkProperty(60, (random) => {
    const entries = ['a', 'b', ' ', '𠮷a'].slice(0, random.nextInt(1, 4));
    const model = createRandomModel(random, entries, random.nextInt(0, 4));
    const hotwords = pickHotwords(random, entries);
    const hotwordWeight = random.pickOne([2, 0.7, 0, -1]);
    const getScore = ({ logProb, tokens }) =>
      logProb + hotwordWeight * countMatchedCharacters(joinTokens(tokens), hotwords);
    const expected = enumeratePrefixes(model).map(({ sum, best }) => ({ ...best, logProb: sum }));
    const options = { beamWidth: 9999, nBest: 9999, minTokenLogProb: -Infinity, hotwords, hotwordWeight };
    expectHypotheses(
      listHypotheses(model.decoder.decode(model.x, options)),
      removeDuplicateTexts(expected.sort((a, b) => getScore(b) - getScore(a))),
    );
  });
});

test('a result that matches no hotword is at least as probable as the result without hotwords', () => {
  checkProperty(200, (random) => {
    const entries = ['a', 'b', 'c', ' '];
    const { decoder, x } = createRandomModel(random, entries, random.nextInt(1, 14), () => 9 * random.nextFloat());
    const [beamWidth, hotwords] = [random.nextInt(2, 5), pickHotwords(random, entries).map((text) => `${text}abc`)];
    const { logProb, tokens } = decoder.decode(x, { beamWidth, hotwords });
    if (countMatchedCharacters(joinTokens(tokens), hotwords) > 0) return;
    expect(logProb).toBeGreaterThanOrEqual(decoder.decode(x, { beamWidth }).logProb);
  });
});

test('no hotword changes the text of confident frames', () => {
  checkProperty(300, (random) => {
    const vocabulary = ['', 'a', 'b', ' ', 'abab'];
    const decoder = createDecoder(vocabulary);
    const path = Array.from({ length: random.nextInt(1, 20) }, () => random.nextInt(0, 4));
    const x = createPeakedFrames(path, vocabulary.length, 0.99);
    const { text } = decoder.decode(x);
    const index = random.nextInt(0, text.length);
    const nearMiss = text.slice(0, index) + random.pickOne(vocabulary) + text.slice(index + random.nextInt(0, 1));
    const hotwords = [` ${nearMiss} `, ...pickHotwords(random, vocabulary)];
    expect(decoder.decode(x, { beamWidth: random.nextInt(2, 30), hotwords }).text).toBe(text);
  });
});

test.each([
  [['', 'a'], ' a '],
  [['', ' the', 're', ' cat'], 'here c'],
  [['', '<0xC3>', '<0xA9>'], 'é'],
  [['', 'A', '<unk>'], '<unk>'],
])('the vocabulary %j can spell the hotword %j', (vocabulary, hotword) => {
  expect(() => createDecoder(vocabulary).stream({ beamWidth: 2, hotwords: [hotword] })).not.toThrow();
});

test.each([
  [['', 'A', 'B'], 'Ab', 'b'],
  [['', 'A', '<unk>'], 'nun', 'n'],
  [['', 'a'], 'a a', ' '],
  [['', 'a', '<0xC3>', '<0xA9>'], 'éè', 'è'],
  [['', 'a'], 'a𠮷', '𠮷'],
])('the vocabulary %j cannot spell the hotword %j', (vocabulary, hotword, character) => {
  const createStream = () => createDecoder(vocabulary).stream({ beamWidth: 2, hotwords: ['', hotword] });
  expectError(createStream, RangeError, /hotwords\[1\]/, `character "${character}"`);
});
