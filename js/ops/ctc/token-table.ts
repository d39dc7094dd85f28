import type { CtcToken } from './hypothesis.js';

/** A token's previous link, id, start, end and probability, as cpp/ops/ctc/transcript.h writes them. */
export const TOKEN_FIELD_COUNT = 5;

/** Tokens that link to their predecessors. A token's link is its index plus 1, and link 0 is the empty text. */
export class TokenTable {
  constructor(
    protected readonly vocabulary: readonly string[],
    protected readonly pages: Float64Array[],
    /** Each page has 2 to this power tokens. */
    private readonly pageBits: number,
    /** The index in a page of its first token. */
    private readonly start: number,
  ) {}

  protected getPage(link: number): Float64Array {
    return this.pages[(link - 1) >> this.pageBits];
  }

  protected getOffset(link: number): number {
    return this.start + TOKEN_FIELD_COUNT * ((link - 1) & ((1 << this.pageBits) - 1));
  }

  getPreviousLink(link: number): number {
    return this.getPage(link)[this.getOffset(link)] | 0;
  }

  getId(link: number): number {
    return this.getPage(link)[this.getOffset(link) + 1] | 0;
  }

  /** The tokens up to and including that of `lastLink`. */
  createTokens(lastLink: number): CtcToken[] {
    const { vocabulary } = this;
    let count = 0;
    for (let link = lastLink; link > 0; link = this.getPreviousLink(link)) count++;
    const tokens: CtcToken[] = new Array(count);
    for (let link = lastLink; link > 0; link = this.getPreviousLink(link)) {
      const data = this.getPage(link);
      const offset = this.getOffset(link);
      const id = data[offset + 1] | 0;
      const text = vocabulary[id];
      tokens[--count] = { id, text, start: data[offset + 2] | 0, end: data[offset + 3] | 0, prob: data[offset + 4] };
    }
    return tokens;
  }
}
