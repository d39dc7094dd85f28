export {
  type CtcDecodeBatchOptions,
  type CtcDecoder,
  type CtcDecoderOptions,
  createCtcDecoder,
} from './decoder.js';
export { type CtcGreedyDecodeOptions, type CtcGreedyResult, ctcGreedyDecode } from './greedy.js';
export type { CtcHypothesis, CtcResult, CtcToken, CtcWord } from './hypothesis.js';
export type { LanguageModel } from './language-model.js';
export { parseArpa } from './parse-arpa.js';
export {
  type ParseVocabularyOptions,
  parseVocabulary,
  type Vocabulary,
  type VocabularyFormat,
} from './parse-vocabulary.js';
export type { CtcDecodeOptions } from './search.js';
export type { CtcStream } from './stream.js';
