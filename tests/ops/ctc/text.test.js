import { createCtcDecoder, parseVocabulary } from 'tensorlane';
import { checkProperty } from '../../support/random.js';
import { createPeakedFrames, createRandomModel, listHypotheses } from './reference.js';

const formatByte = (byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`;

/** Token i occupies frame 2i. */
function decodeEntries(entries, options) {
  const vocabulary = ['', ...entries];
  const x = createPeakedFrames(
    entries.flatMap((_, i) => [i + 1, 0]),
    vocabulary.length,
  );
  return createCtcDecoder({ vocabulary, blankIndex: 0, input: 'probs', ...options }).decode(x);
}

test.each([
  [
    ['a', 'b', ' ', ' ', 'c', ' '],
    ['ab 0-3', 'c 8-9'],
  ],
  [
    [' the', 're', ' ', 'x', ' is'],
    ['there 0-3', 'x 6-7', 'is 8-9'],
  ],
  [
    ['a ', 'b c', 'd'],
    ['a 0-1', 'b 2-3', 'cd 2-5'],
  ],
  [['', 'a', '', 'b', ''], ['ab 2-7']],
  [
    ['小', '<0xE7>', '<0x8C>', '<0xAB>', '<0x20>', 'a'],
    ['小猫 0-7', 'a 10-11'],
  ],
  [[' '], []],
])('the tokens %j form the words %j', (entries, expected) => {
  expect(decodeEntries(entries).words.map(({ text, start, end }) => `${text} ${start}-${end}`)).toEqual(expected);
});

test("a word's prob is the mean of its tokens'", () => {
  const decoder = createCtcDecoder({ vocabulary: ['', 'a', 'b'], blankIndex: 0, input: 'probs' });
  expect(
    decoder.decode([
      [0, 1, 0],
      [0.25, 0.25, 0.5],
    ]).words,
  ).toEqual([{ text: 'ab', start: 0, end: 2, prob: 0.75 }]);
});

const BYTES = [0x41, 0x80, 0x8f, 0x90, 0xa0, 0xbf, 0xc1, 0xc2, 0xe0, 0xe7, 0xed, 0xf0, 0xf4, 0xf5];

test('byte tokens decode as TextDecoder does', () => {
  checkProperty(300, (random) => {
    const bytes = Array.from({ length: random.nextInt(1, 6) }, () => random.pickOne(BYTES));
    expect(decodeEntries(bytes.map(formatByte)).text).toBe(new TextDecoder().decode(Uint8Array.from(bytes)));
  });
});

test('alternatives are distinct after bytes are decoded', () => {
  checkProperty(30, (random) => {
    const entries = ['é', '\ufffd', '<0xC3>', '<0xA9>', formatByte(random.pickOne(BYTES))];
    const { decoder, x } = createRandomModel(random, entries, 3);
    const texts = listHypotheses(decoder.decode(x, { beamWidth: 300, nBest: 300 })).map(({ text }) => text);
    expect(texts).toEqual([...new Set(texts)]);
  });
});

describe('visualOrder', () => {
  test.each([
    ['םולש', 'שלום'],
    ['12.5%مالس', 'سلام12.5%'],
    ['𠮷ab אב', 'באab 𠮷'],
    ['(abc) ١', '(abc) ١'],
  ])('%j is %j in logical order', (visual, logical) => {
    expect(decodeEntries([...visual], { visualOrder: true }).text).toBe(logical);
    expect(decodeEntries([...visual]).text).toBe(visual);
  });

  test('words, hotwords and the text of align are in logical order', () => {
    const decoder = createCtcDecoder({ ...parseVocabulary('א\nב\nג', { format: 'paddleocr' }), input: 'probs' });
    const x = [
      [0, 1, 0, 0, 0],
      [0, 0, 0.6, 0.4, 0],
    ];
    expect(decoder.decode(x).words[0].text).toBe('בא');
    expect(decoder.decode(x, { beamWidth: 4, hotwords: ['גא'] }).text).toBe('גא');
    expect(decoder.align(x, 'גא').tokens.map(({ id }) => id)).toEqual([1, 3]);
  });
});
