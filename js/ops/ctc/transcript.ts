// Reads the tensor that `Transcript` in cpp/ops/ctc/transcript.h writes.
import { createRangeError } from '../../core/errors.js';
import type { StoredTensor } from '../../runtime/call.js';
import type { Alphabet } from './alphabet.js';
import { type CtcHypothesis, type CtcResult, createHypothesis } from './hypothesis.js';
import { TOKEN_FIELD_COUNT, TokenTable } from './token-table.js';

const HEADER_LENGTH = 3;
const HYPOTHESIS_FIELD_COUNT = 4;
/** More than the tokens of any call. */
const SINGLE_PAGE_BITS = 30;
/** Engines abort, with no exception, when objects outgrow their heap. This many take less than 1 GiB. */
export const MAX_OBJECT_COUNT = 2 ** 22;

/** A call's tokens and hypotheses. A token's link is its index plus the number of links that preceded the call. */
export class Transcript {
  private readonly tokensStart: number;
  readonly tokenCount: number;
  readonly hypothesisCount: number;
  private readonly liveLinksStart: number;
  private readonly data: Float64Array;
  private readonly hypothesesStart: number;
  /** The index after the transcript. */
  readonly end: number;

  constructor(
    private readonly alphabet: Alphabet,
    tensor: StoredTensor,
    start = 0,
  ) {
    const data = tensor.data as Float64Array;
    this.data = data;
    this.tokenCount = data[start] | 0;
    this.hypothesisCount = data[start + 1] | 0;
    this.liveLinksStart = start + HEADER_LENGTH;
    this.tokensStart = this.liveLinksStart + (data[start + 2] | 0);
    this.hypothesesStart = this.tokensStart + TOKEN_FIELD_COUNT * this.tokenCount;
    this.end = this.hypothesesStart + HYPOTHESIS_FIELD_COUNT * this.hypothesisCount;
  }

  /** In a stream, a view of the links that the next call may continue from. */
  getLiveLinks(): Float64Array {
    return this.data.subarray(this.liveLinksStart, this.tokensStart);
  }

  getTokenFields(): Float64Array {
    return this.data.subarray(this.tokensStart, this.hypothesesStart);
  }

  /** One result per sequence. `create` builds the hypothesis that ends at a link. */
  groupResults(hasScore: boolean, create: (link: number, logProb: number) => CtcHypothesis): CtcResult[] {
    const { data } = this;
    const results: CtcResult[] = [];
    for (let offset = this.hypothesesStart; offset < this.end; offset += HYPOTHESIS_FIELD_COUNT) {
      const hypothesis = create(data[offset + 1] | 0, data[offset + 2]);
      if (hasScore) hypothesis.score = data[offset + 3];
      if (data[offset] < results.length) {
        results[results.length - 1].alternatives.push(hypothesis);
      } else {
        (hypothesis as CtcResult).alternatives = [];
        results.push(hypothesis as CtcResult);
      }
    }
    return results;
  }

  /** Outside a stream, where only link 0, the empty text, precedes the call. */
  createResults(op: string, hasScore: boolean): CtcResult[] {
    const { alphabet } = this;
    const tokens = new TokenTable(alphabet.vocabulary, [this.data], SINGLE_PAGE_BITS, this.tokensStart);
    if ((this.tokenCount + 1) * this.hypothesisCount > MAX_OBJECT_COUNT) this.validateObjectCount(op, tokens);
    return this.groupResults(hasScore, (link, logProb) =>
      createHypothesis(alphabet, tokens.createTokens(link), logProb),
    );
  }

  private validateObjectCount(op: string, tokens: TokenTable): void {
    const lengths = new Int32Array(this.tokenCount + 1);
    for (let link = 1; link <= this.tokenCount; link++) lengths[link] = lengths[tokens.getPreviousLink(link)] + 1;
    let count = 0;
    for (let offset = this.hypothesesStart; offset < this.end; offset += HYPOTHESIS_FIELD_COUNT) {
      count += 1 + lengths[this.data[offset + 1]];
    }
    if (count > MAX_OBJECT_COUNT) {
      throw createRangeError(
        op,
        'x and nBest',
        `give at most ${MAX_OBJECT_COUNT} tokens and hypotheses in total`,
        count,
      );
    }
  }
}
