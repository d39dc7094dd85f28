import { parseInt32, parseNumber } from '../../core/guards.js';
import { type CtcAlphabet, type CtcSearchParameters, ctcModule } from '../../prebuilt/ctc.js';
import type { Operand, Out, StoredTensor } from '../../runtime/call.js';
import { run, runOne } from '../../runtime/run.js';
import { parseAllowRule } from './allow.js';
import { getLanguageModelTensor, type LanguageModel } from './language-model.js';
import type { OptionCache } from './option-cache.js';
import { parseStringArray } from './string-table.js';

/** Options of a decoder's `decode` and `stream`. */
export interface CtcDecodeOptions {
  /** How many hypotheses the search keeps. Default 1, the best path; wider is prefix beam search. */
  beamWidth?: number | undefined;
  /** How many distinct texts to return, the result and its `alternatives`: at most `beamWidth`. Default 1. */
  nBest?: number | undefined;
  /** A beam search skips a frame's classes under this log-probability, but never its best. Default −10. */
  minTokenLogProb?: number | undefined;
  /**
   * Strings to favour, anywhere in the text. A space at either end also matches the text's boundary. They need a
   * `beamWidth` of at least 2.
   */
  hotwords?: readonly string[] | undefined;
  /** The bonus, in nats, for each character that lies in a hotword. Default 2. */
  hotwordWeight?: number | undefined;
  /**
   * A string of characters, a RegExp that each character must match, or an array of vocabulary entries. Other classes
   * are excluded, but never the blank.
   */
  allow?: string | RegExp | readonly string[] | undefined;
  /** A result of `parseArpa`, for shallow fusion. It needs a `beamWidth` of at least 2. */
  languageModel?: LanguageModel | undefined;
  /** The weight of the language model's log-probability. Default 0.5. */
  alpha?: number | undefined;
  /** With a language model, the bonus in nats for each word. Default 1.5. */
  beta?: number | undefined;
  /** The nats that a word outside the language model loses, before `alpha` applies. Default 23. */
  unknownWordPenalty?: number | undefined;
}

export const SEARCH_OPTIONS = [
  'beamWidth',
  'nBest',
  'minTokenLogProb',
  'hotwords',
  'hotwordWeight',
  'allow',
  'languageModel',
  'alpha',
  'beta',
  'unknownWordPenalty',
] as const;

/** The parsed options of a search. Its methods return the results of cpp/ops/ctc/decode.h. */
export class Search {
  readonly hasScore: boolean;
  private readonly alphabet: CtcAlphabet;
  private readonly parameters: CtcSearchParameters;
  private readonly allowedIds: StoredTensor | undefined;
  private readonly vocabulary: StoredTensor | undefined;
  private readonly hotwords: StoredTensor | undefined;
  private readonly languageModel: StoredTensor | undefined;

  constructor(op: string, cache: OptionCache, options: CtcDecodeOptions, isForStream: boolean) {
    const { beamWidth = 1, nBest = 1, minTokenLogProb = -10, hotwords, hotwordWeight = 2, allow } = options;
    const { languageModel, alpha = 0.5, beta = 1.5, unknownWordPenalty = 23 } = options;
    this.alphabet = cache.alphabet.native;
    this.parameters = {
      beamWidth: parseInt32(op, 'beamWidth', beamWidth),
      nBest: parseInt32(op, 'nBest', nBest),
      minTokenLogProb: parseNumber(op, 'minTokenLogProb', minTokenLogProb),
      hotwordWeight: parseNumber(op, 'hotwordWeight', hotwordWeight),
      alpha: parseNumber(op, 'alpha', alpha),
      beta: parseNumber(op, 'beta', beta),
      unknownWordPenalty: parseNumber(op, 'unknownWordPenalty', unknownWordPenalty),
    };
    this.hasScore = languageModel !== undefined;
    this.languageModel = this.hasScore ? getLanguageModelTensor(op, 'languageModel', languageModel) : undefined;
    if (this.hasScore) cache.validateLanguageModelOrder(op);
    this.allowedIds = allow === undefined ? undefined : cache.getAllowedClasses(op, parseAllowRule(op, allow));
    const texts = hotwords === undefined ? undefined : parseStringArray(op, 'hotwords', hotwords);
    this.hotwords = texts?.length ? cache.getHotwordAutomaton(op, texts, isForStream) : undefined;
    this.vocabulary = this.hotwords || this.hasScore || nBest > 1 ? cache.alphabet.getStringTable(op) : undefined;
  }

  decode(op: string, x: StoredTensor): StoredTensor {
    return runOne(op, ctcModule, this.getOperands(x), (native) => native.ctcDecode(this.alphabet, this.parameters));
  }

  decodeBatch(op: string, x: StoredTensor, lengths: StoredTensor | undefined): StoredTensor {
    return runOne(op, ctcModule, this.getOperands(x, lengths), (native) =>
      native.ctcDecodeBatch(this.alphabet, this.parameters),
    );
  }

  /** Returns the next record, which is in `buffer` if it fits. */
  decodeChunk(
    op: string,
    frames: StoredTensor,
    record: StoredTensor | undefined,
    firstNewLink: number,
    buffer: Out,
  ): StoredTensor {
    const results = run(
      op,
      ctcModule,
      this.getOperands(frames, record),
      (native) => native.ctcDecodeChunk(this.alphabet, this.parameters, firstNewLink, buffer.data.length),
      buffer,
    );
    return results[results.length - 1];
  }

  private getOperands(frames: StoredTensor, lengthsOrRecord?: StoredTensor): Operand[] {
    return [frames, lengthsOrRecord, this.allowedIds, this.vocabulary, this.hotwords, this.languageModel];
  }
}
