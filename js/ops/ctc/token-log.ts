import { allocateOrThrow } from '../../core/errors.js';
import { TOKEN_FIELD_COUNT, TokenTable } from './token-table.js';

/** Browsers allocate small arrays much faster than large ones, and pages need no copying when a log grows. */
const PAGE_BITS = 9;
const PAGE_LENGTH = TOKEN_FIELD_COUNT << PAGE_BITS;
/** Most streams end before their log reaches this size. */
const MIN_COMPACTION_SIZE = 2 ** 15;

function allocatePage(): Float64Array {
  return allocateOrThrow('push', 'the tokens', () => new Float64Array(PAGE_LENGTH));
}

/** The tokens of a stream. A log only grows, so a result can read its tokens at any later time. */
export class TokenLog extends TokenTable {
  /** The number of tokens, which is also the last link. */
  size = 0;
  /** Compacting whenever the log has tripled keeps the cost per token constant. */
  private readonly compactionSize: number;

  constructor(vocabulary: readonly string[], liveCount = 0) {
    super(vocabulary, [], PAGE_BITS, 0);
    this.compactionSize = Math.max(3 * liveCount, MIN_COMPACTION_SIZE);
  }

  get needsCompaction(): boolean {
    return this.size > this.compactionSize;
  }

  append(fields: Float64Array, count: number): void {
    this.reserve(this.size + count);
    for (let start = 0; start < fields.length;) {
      const link = this.size + 1;
      const offset = this.getOffset(link);
      const length = Math.min(fields.length - start, PAGE_LENGTH - offset);
      this.getPage(link).set(length === fields.length ? fields : fields.subarray(start, start + length), offset);
      start += length;
      this.size += (length / TOKEN_FIELD_COUNT) | 0;
    }
  }

  /** A new log with only the tokens that are reachable from `roots`, which this updates. */
  compact(roots: Float64Array): TokenLog {
    const newLinks = allocateOrThrow('push', `${this.size} tokens`, () => new Int32Array(this.size + 1));
    let liveCount = 0;
    for (const root of roots) {
      for (let link = root | 0; link > 0 && newLinks[link] === 0; link = this.getPreviousLink(link)) {
        newLinks[link] = ++liveCount;
      }
    }
    const log = new TokenLog(this.vocabulary, liveCount);
    log.reserve(liveCount);
    for (let link = 1; link <= this.size; link++) {
      if (newLinks[link] === 0) continue;
      newLinks[link] = ++log.size;
      const source = this.getPage(link);
      const sourceOffset = this.getOffset(link);
      const page = log.getPage(log.size);
      const offset = log.getOffset(log.size);
      page[offset] = newLinks[this.getPreviousLink(link)];
      for (let field = 1; field < TOKEN_FIELD_COUNT; field++) page[offset + field] = source[sourceOffset + field];
    }
    for (let i = 0; i < roots.length; i++) roots[i] = newLinks[roots[i]];
    return log;
  }

  private reserve(capacity: number): void {
    while (this.pages.length << PAGE_BITS < capacity) this.pages.push(allocatePage());
  }
}
