import { FLOAT_DTYPES } from '../../core/dtype.js';
import { parseBoolean, parseEnum, parseInt32 } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { TensorLike } from '../../core/tensor.js';
import { parseTensor } from '../../inputs/parse-tensor.js';
import { CTC_INPUT_KIND_NAMES } from '../../prebuilt/ctc.js';
import { alignText } from './align.js';
import { Alphabet } from './alphabet.js';
import type { CtcHypothesis, CtcResult } from './hypothesis.js';
import { OptionCache } from './option-cache.js';
import { type CtcDecodeOptions, SEARCH_OPTIONS, Search } from './search.js';
import { parseSequenceLengths } from './sequence-lengths.js';
import { type CtcStream, createStream } from './stream.js';
import { parseStringArray } from './string-table.js';
import { Transcript } from './transcript.js';

/** Options of {@link createCtcDecoder}. */
export interface CtcDecoderOptions {
  /** The text of each class. Entries spelled `<0xNN>` are bytes of UTF-8. */
  vocabulary: readonly string[];
  /** The class of the blank, from the end if negative. */
  blankIndex: number;
  /** Another class that counts as the blank, where a model may use either. */
  secondBlankIndex?: number | undefined;
  /** What the model outputs. Logits go through a softmax; the others are used as they are. */
  input: 'logits' | 'logProbs' | 'probs';
  /** Whether frames run left to right across an image, so that Arabic and Hebrew need reordering. Default false. */
  visualOrder?: boolean | undefined;
}

/** Options of a decoder's `decodeBatch`. */
export interface CtcDecodeBatchOptions extends CtcDecodeOptions {
  /** How many frames of each sequence to decode: N integers from 0 to T. Default: all T. */
  sequenceLengths?: TensorLike | undefined;
}

/** Turns a recognizer's float output into text. It holds nothing that needs freeing. */
export interface CtcDecoder {
  /** Decodes one sequence, `[T, C]` or `[1, T, C]`. */
  decode(x: TensorLike, options?: CtcDecodeOptions): CtcResult;
  /** Decodes each sequence of `[N, T, C]`. */
  decodeBatch(x: TensorLike, options?: CtcDecodeBatchOptions): CtcResult[];
  /** Starts a search that takes its frames in chunks. */
  stream(options?: CtcDecodeOptions): CtcStream;
  /**
   * The best path through one sequence that spells `text`, as torchaudio's `forced_align` finds it. `text` is class
   * ids, or a string, which is split into vocabulary entries by longest match. Too few frames are a RangeError.
   */
  align(x: TensorLike, text: TensorLike | string): CtcHypothesis;
}

const OPTIONS = ['vocabulary', 'blankIndex', 'secondBlankIndex', 'input', 'visualOrder'] as const;
const BATCH_OPTIONS = /* @__PURE__ */ (() => ['sequenceLengths', ...SEARCH_OPTIONS] as const)();

function parseAlphabet(op: string, options: CtcDecoderOptions): Alphabet {
  const { vocabulary, blankIndex, secondBlankIndex, input, visualOrder = false } = parseOptions(op, options, OPTIONS);
  const entries = parseStringArray(op, 'vocabulary', vocabulary);
  const native = {
    classCount: entries.length,
    blankIndex: parseInt32(op, 'blankIndex', blankIndex),
    secondBlankIndex: secondBlankIndex === undefined ? undefined : parseInt32(op, 'secondBlankIndex', secondBlankIndex),
    input: parseEnum(op, 'input', input, CTC_INPUT_KIND_NAMES),
  };
  return new Alphabet(entries, native, parseBoolean(op, 'visualOrder', visualOrder));
}

/**
 * A CTC decoder for one model: best path, prefix beam search with hotwords and a language model, streaming and forced
 * alignment.
 *
 * @example
 * const decoder = createCtcDecoder({ vocabulary: ['', 'a'], blankIndex: 0, input: 'probs' });
 * decoder.decode([[0.6, 0.4], [0.6, 0.4]], { beamWidth: 2 }).text; // 'a'
 */
export function createCtcDecoder(options: CtcDecoderOptions): CtcDecoder {
  const op = 'createCtcDecoder';
  const alphabet = parseAlphabet(op, options);
  const cache = new OptionCache(alphabet);
  new Search(op, cache, {}, false).decode(op, alphabet.createEmptyFrames());
  return {
    decode(x, options) {
      const op = 'decode';
      const frames = parseTensor(op, 'x', x, FLOAT_DTYPES);
      const search = new Search(op, cache, parseOptions(op, options, SEARCH_OPTIONS), false);
      return new Transcript(alphabet, search.decode(op, frames)).createResults(op, search.hasScore)[0];
    },
    decodeBatch(x, options) {
      const op = 'decodeBatch';
      const frames = parseTensor(op, 'x', x, FLOAT_DTYPES);
      const batchOptions = parseOptions(op, options, BATCH_OPTIONS);
      const lengths = parseSequenceLengths(op, batchOptions.sequenceLengths);
      const search = new Search(op, cache, batchOptions, false);
      return new Transcript(alphabet, search.decodeBatch(op, frames, lengths)).createResults(op, search.hasScore);
    },
    stream(options) {
      const op = 'stream';
      return createStream(alphabet, new Search(op, cache, parseOptions(op, options, SEARCH_OPTIONS), true));
    },
    align: (x, text) => alignText(cache, parseTensor('align', 'x', x, FLOAT_DTYPES), text),
  };
}
