import { createCtcDecoder, full } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { createRandom } from '../../support/random.js';
import {
  createPeakedFrames,
  createRandomModel,
  enumeratePrefixes,
  expectHypotheses,
  referenceAlign,
} from './reference.js';

const random = createRandom(1);
const getIds = ({ tokens }) => tokens.map(({ id }) => id);
const getSpans = ({ tokens }) => tokens.map(({ start, end }) => [start, end]);
const decoder = createCtcDecoder({ vocabulary: ['', 'a', 'b'], blankIndex: 0, input: 'probs' });

test('finds the best of all paths, for every text that the frames can spell', () => {
  for (let length = 0; length <= 6; length++) {
    const model = createRandomModel(random, ['a', 'b'], length);
    for (const { best } of enumeratePrefixes(model))
      expectHypotheses([model.decoder.align(model.x, getIds(best))], [best]);
  }
});

test.each([
  [17, 2, 0],
  [65, 3, 0.3],
  [300, 29, 1],
  [1100, 3, 0],
  [1100, 5, 0.05],
  [1100, 4, 1],
  [900, 900, 0.05],
])(
  'matches the whole trellis on %i frames of %i classes, with %f of the text wrong',
  (length, classCount, errorRate) => {
    const entries = Array.from({ length: classCount - 1 }, (_, id) => `<${id}>`);
    const model = createRandomModel(random, entries, length, () => 12 * random.nextFloat());
    const pickToken = () => (model.blankIndex + random.nextInt(1, classCount - 1)) % classCount;
    const ids = getIds(model.decoder.decode(model.x)).flatMap((id) =>
      random.nextFloat() < errorRate ? random.pickOne([[], [pickToken()]]) : id,
    );
    const result = runOnEveryMemoryKind([model.x], (x) => model.decoder.align(x, ids));
    expectHypotheses([result], [referenceAlign(model, ids)]);
  },
);

test('aligns 20,000 frames to their best path', () => {
  const x = full([20_000, 3], 0.01);
  for (let t = 0; t < 20_000; t++) x.data[3 * t + random.pickOne([0, 0, 0, 0, 0, 1, 2])] = 0.98;
  const { text, logProb, tokens } = decoder.decode(x);
  expectHypotheses([decoder.align(x, getIds({ tokens }))], [{ text, logProb, tokens }]);
});

test('a token that fits nowhere goes where it fits best, not where the frames run out', () => {
  const x = full([1400, 3], 1e-40);
  for (let t = 0; t < 1400; t++) x.data[3 * t + (t < 1200 ? t % 2 : 0)] = 1;
  x.data[3 * 1300 + 2] = 1e-20;
  expect(getSpans(decoder.align(x, [...new Array(600).fill(1), 2])).at(-1)).toEqual([1300, 1301]);
});

test('among equal paths, takes the one that advances earliest and ends in a token', () => {
  expect(getSpans(decoder.align(full([6, 3], 0.3), [1, 1, 2])).join(' ')).toBe('0,1 2,3 3,6');
});

test.each([4, 1400])('a text of probability 0 gets its lowest-cost path, in %i frames', (length) => {
  const x = full([length, 3], 0);
  for (let t = 0; t < length; t++) x.data[3 * t + (t % 2)] = 1;
  const result = decoder.align(x, [...new Array(length / 2 - 1).fill(1), 2]);
  expect(result.logProb).toBe(-Infinity);
  expect(getSpans(result)).toEqual(Array.from({ length: length / 2 }, (_, i) => [2 * i + 1, 2 * i + 2]));
});

test.each([
  [[1, 1, 2], RangeError, /at least 4 frames.*3/],
  [[1, 0], RangeError, /ids\[1\].*not the blank/],
  [[3], RangeError, /ids\[0\].*0 to 2/],
  [[-1], RangeError, /ids\[0\].*-1/],
  [[[1]], RangeError, /ids.*1-D/],
  [[1.5], TypeError, /ids\[0\].*integer/],
  ['aB', RangeError, /text .*"B"/],
  ['aab', RangeError, /at least 4 frames/],
  [{}, TypeError, /ids/],
])('rejects the text %j', (ids, ErrorClass, message) => {
  expectError(() => decoder.align(full([3, 3], 0.3), ids), ErrorClass, /^align: /, message);
});

test.each([
  [['', 'a', 'b', ' ', 'ab'], 'a ab', [1, 3, 4]],
  [['', 'a', 'ab', 'bc'], 'abc', [1, 3]],
  [['', ' the', ' cat', 't', 'he', 's'], 'the cats', [1, 2, 5]],
  [['', ' the', ' cat', 't', 'he', 's'], 'the cat', [3, 4, 2]],
  [['', ' ', 'a', ' '], 'a a', [2, 3, 2]],
  [['', 'a', '<0x61>', '<0xC3>', '<0xA9>'], 'aé', [1, 3, 4]],
  [['', '𠮷'], '𠮷', [1]],
  [['', 'a'], '', []],
])('with the vocabulary %j, splits %j into %j', (vocabulary, text, ids) => {
  const x = createPeakedFrames([0, ...ids, 0], vocabulary.length);
  const result = createCtcDecoder({ vocabulary, blankIndex: 0, input: 'probs' }).align(x, text);
  expect([result.text, getIds(result)]).toEqual([text, ids]);
});
