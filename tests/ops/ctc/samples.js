import { createCtcDecoder, parseArpa, tensor } from 'tensorlane';

export const SMALL_ARPA = `\\data\\
ngram 1=6
ngram 2=3

\\1-grams:
-2\t<unk>
-99\t<s>\t-0.5
-1\t</s>
-0.75\ta\t-0.25
-1.25\tb\t-0.125
-1.5\tab

\\2-grams:
-0.25\t<s> a
-0.5\ta b
-0.125\tb </s>

\\end\\
`;

const createModelOptions = () => ({ vocabulary: ['', 'a', 'b'], blankIndex: 0, input: 'probs' });
const create = () => createCtcDecoder(createModelOptions());
const createFrames = (shape) =>
  tensor([0.1, 0.6, 0.3, 0.5, 0.3, 0.2, 0.2, 0.1, 0.7, 0.3, 0.4, 0.3], { shape, dtype: 'float32' });
const createSearchOptions = () => ({
  beamWidth: 4,
  nBest: 2,
  minTokenLogProb: -5,
  hotwords: ['ab'],
  hotwordWeight: 1.5,
  allow: ['a', 'b'],
});

let languageModel;
function getLanguageModel() {
  languageModel ??= parseArpa(SMALL_ARPA);
  return languageModel;
}

export default [
  {
    name: 'ctcGreedyDecode',
    args: () => [createFrames([2, 2, 3]), { sequenceLengths: [2, 1], blankIndex: 0, mergeRepeated: false }],
  },
  { name: 'outputShape.ctcGreedyDecode', args: () => [[2, 5, 3], [2]] },
  { name: 'parseVocabulary', args: () => ['a\nb\n', { format: 'paddleocr' }] },
  {
    name: 'parseVocabulary',
    args: () => [
      '{"eng": {"<pad>": 0, "a": 1}}',
      { format: 'huggingface', classCount: 3, blankIndex: 0, language: 'eng' },
    ],
  },
  { name: 'parseArpa', args: () => [SMALL_ARPA] },
  { name: 'parseArpa().scoreWords', create: () => parseArpa(SMALL_ARPA), args: () => [['a', 'ab', 'c']] },
  { name: 'createCtcDecoder', args: () => [{ ...createModelOptions(), secondBlankIndex: 2, visualOrder: true }] },
  {
    name: 'createCtcDecoder().decode',
    create,
    args: () => [
      createFrames([4, 3]),
      { beamWidth: 4, languageModel: getLanguageModel(), alpha: 0.3, beta: 1, unknownWordPenalty: 5 },
    ],
  },
  { name: 'createCtcDecoder().stream().reset', create: () => create().stream(), args: () => [] },
  { name: 'createCtcDecoder().align', create, args: () => [createFrames([4, 3]), 'ab'] },
  { name: 'createCtcDecoder().decode', create, args: () => [createFrames([4, 3]), createSearchOptions()] },
  { name: 'createCtcDecoder().decode', create, args: () => [createFrames([1, 4, 3]), { allow: 'b' }] },
  {
    name: 'createCtcDecoder().decodeBatch',
    create,
    args: () => [
      createFrames([2, 2, 3]),
      { sequenceLengths: tensor([2, 1], { dtype: 'int64' }), ...createSearchOptions() },
    ],
  },
  { name: 'createCtcDecoder().stream', create, args: () => [createSearchOptions()] },
  {
    name: 'createCtcDecoder().stream().push',
    create: () => create().stream(createSearchOptions()),
    args: () => [createFrames([4, 3])],
  },
  { name: 'createCtcDecoder().align', create, args: () => [createFrames([4, 3]), [1, 2]] },
];
