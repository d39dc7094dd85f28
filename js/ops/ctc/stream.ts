// The amortized cost of a push does not grow with the stream: tokens stay in typed arrays, texts are built only for the
// hypotheses that a push returns, and long token lists only when they are read.
import { FLOAT_DTYPES } from '../../core/dtype.js';
import type { TensorLike } from '../../core/tensor.js';
import { parseTensor } from '../../inputs/parse-tensor.js';
import { MAX_STAGED_BYTES } from '../../prebuilt/common.js';
import type { Out, StoredTensor } from '../../runtime/call.js';
import type { Alphabet } from './alphabet.js';
import { type CtcHypothesis, type CtcResult, createHypothesis } from './hypothesis.js';
import { PrefixCache } from './prefix-cache.js';
import type { Search } from './search.js';
import { TokenLog } from './token-log.js';
import { MAX_OBJECT_COUNT, Transcript } from './transcript.js';

/** A search that takes its frames in chunks. */
export interface CtcStream {
  /**
   * Takes the next frames, `[T, C]` or `[1, T, C]`, and returns what `decode` would for all frames so far. A push that
   * throws leaves the stream unchanged.
   */
  push(frames: TensorLike): CtcResult;
  /** Starts a new sequence with the same options. */
  reset(): void;
}

const MAX_EAGER_TOKEN_COUNT = 32;
/** In doubles. The runtime passes a record of this length without a call back into JavaScript. */
const MIN_BUFFER_LENGTH = MAX_STAGED_BYTES >> 3;
const MAX_BUFFER_LENGTH = 2 ** 14;

const GET_HYPOTHESIS = /* @__PURE__ */ Symbol();
type LazyHypothesis = CtcHypothesis & { [GET_HYPOTHESIS]: () => CtcHypothesis };

function createLazyProperty<Key extends 'tokens' | 'words'>(key: Key): PropertyDescriptor {
  return {
    get(this: LazyHypothesis) {
      return this[GET_HYPOTHESIS]()[key];
    },
    set(this: LazyHypothesis, value: CtcHypothesis[Key]) {
      this[GET_HYPOTHESIS]()[key] = value;
    },
    enumerable: true,
    configurable: true,
  };
}

// Shared accessors give every result the same hidden class, which those of an object literal would not.
const LAZY_TOKENS = /* @__PURE__ */ createLazyProperty('tokens');
const LAZY_WORDS = /* @__PURE__ */ createLazyProperty('words');

function createLazyHypothesis(alphabet: Alphabet, log: TokenLog, link: number, text: string, logProb: number) {
  let hypothesis: CtcHypothesis | undefined;
  const getHypothesis = (): CtcHypothesis => {
    hypothesis ??= createHypothesis(alphabet, log.createTokens(link), logProb);
    return hypothesis;
  };
  const result = { text, logProb };
  Object.defineProperty(result, 'tokens', LAZY_TOKENS);
  Object.defineProperty(result, 'words', LAZY_WORDS);
  return Object.defineProperty(result, GET_HYPOTHESIS, { value: getHypothesis }) as CtcHypothesis;
}

function createRecordBuffer(length = MIN_BUFFER_LENGTH): Out {
  const data = new Float64Array(length);
  return { dtype: 'float64', isDTypeInferred: false, data, array: data };
}

function readTranscript(alphabet: Alphabet, record: StoredTensor): Transcript {
  return new Transcript(alphabet, record, (record.data[0] as number) | 0);
}

export function createStream(alphabet: Alphabet, search: Search): CtcStream {
  /** The last result of `decodeChunk`, which holds the state of the search. */
  let record: StoredTensor | undefined;
  // Records alternate between two buffers, since allocating an array costs as much as several frames.
  let buffer = createRecordBuffer();
  let spareBuffer = createRecordBuffer();
  let log = new TokenLog(alphabet.vocabulary);
  let prefixes = new PrefixCache(alphabet, log);

  function replaceLog(nextLog: TokenLog): void {
    log = nextLog;
    prefixes = new PrefixCache(alphabet, log);
  }

  function decodeChunk(op: string, frames: StoredTensor): CtcResult {
    if (record && log.needsCompaction) replaceLog(log.compact(readTranscript(alphabet, record).getLiveLinks()));
    const nextRecord = search.decodeChunk(op, frames, record, log.size + 1, buffer);
    const transcript = readTranscript(alphabet, nextRecord);
    if (transcript.tokenCount > 0) log.append(transcript.getTokenFields(), transcript.tokenCount);
    prefixes.reserve(transcript.hypothesisCount);
    const maxEagerCount = Math.min(MAX_EAGER_TOKEN_COUNT, MAX_OBJECT_COUNT / 4 / transcript.hypothesisCount);
    const [result] = transcript.groupResults(search.hasScore, (link, logProb) => {
      const prefix = prefixes.getPrefix(link);
      return prefix.tokenCount > maxEagerCount
        ? createLazyHypothesis(alphabet, log, link, prefixes.getText(prefix), logProb)
        : createHypothesis(alphabet, log.createTokens(link), logProb);
    });
    const { end } = transcript;
    if (end > spareBuffer.data.length && 2 * end <= MAX_BUFFER_LENGTH) spareBuffer = createRecordBuffer(2 * end);
    [buffer, spareBuffer] = [spareBuffer, buffer];
    // The next call need not copy the unused part of a long buffer.
    const isLong = nextRecord.data.length > MIN_BUFFER_LENGTH;
    record = isLong
      ? { dtype: 'float64', shape: [end], data: (nextRecord.data as Float64Array<ArrayBuffer>).subarray(0, end) }
      : nextRecord;
    return result;
  }

  decodeChunk('stream', alphabet.createEmptyFrames());
  return {
    push: (frames) => decodeChunk('push', parseTensor('push', 'frames', frames, FLOAT_DTYPES)),
    reset() {
      record = undefined;
      replaceLog(new TokenLog(alphabet.vocabulary));
    },
  };
}
