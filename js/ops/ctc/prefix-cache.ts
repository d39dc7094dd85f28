// The texts of a stream's hypotheses. They grow by concatenation, which copies nothing.
import type { Alphabet } from './alphabet.js';
import { trimLeadingSpaces, trimTrailingSpaces } from './hypothesis.js';
import type { TokenTable } from './token-table.js';
import { findLastSequence } from './utf8.js';

/** The text of the tokens up to a link. */
export interface Prefix {
  readonly link: number;
  readonly tokenCount: number;
  /** Decoded and trimmed. */
  readonly text: string;
  /** The spaces after `text`, which count once something follows them. */
  readonly spaces: string;
  /** The joined pieces after those. */
  readonly suffix: string;
}

const EMPTY_PREFIX: Prefix = { link: 0, tokenCount: 0, text: '', spaces: '', suffix: '' };
const MAX_SUFFIX_LENGTH = 64;
/** A later hypothesis usually branches off within this many tokens of a text's end. */
const MAX_CACHED_DEPTH = 16;

/** Moves the first `length` characters of the suffix into the text. */
function commitSuffix(alphabet: Alphabet, { link, tokenCount, text, spaces, suffix }: Prefix, length: number): Prefix {
  const decoded = alphabet.decodePieces(suffix.slice(0, length));
  const body = trimTrailingSpaces(decoded);
  if (body === '') return { link, tokenCount, text, spaces: spaces + decoded, suffix: suffix.slice(length) };
  const joined = text === '' ? trimLeadingSpaces(body) : text + spaces + body;
  return { link, tokenCount, text: joined, spaces: decoded.slice(body.length), suffix: suffix.slice(length) };
}

function appendToken(alphabet: Alphabet, { tokenCount, text, spaces, suffix }: Prefix, link: number, id: number) {
  const joined = suffix + alphabet.pieces[id];
  const prefix: Prefix = { link, tokenCount: tokenCount + 1, text, spaces, suffix: joined };
  if (joined.length <= MAX_SUFFIX_LENGTH) return prefix;
  return commitSuffix(alphabet, prefix, alphabet.hasBytes ? findLastSequence(joined) : joined.length);
}

function endsInNonSpace(piece: string): boolean {
  return piece !== '' && piece[piece.length - 1] !== ' ';
}

/**
 * A direct-mapped cache of the prefixes of recent results. Its size is bounded, or every string that the caller has
 * flattened would stay alive.
 */
export class PrefixCache {
  private entries: Prefix[] = [];

  constructor(
    private readonly alphabet: Alphabet,
    private readonly tokens: TokenTable,
  ) {}

  /** Makes the cache large enough for results of `hypothesisCount` hypotheses. */
  reserve(hypothesisCount: number): void {
    if (this.entries.length >= 8 * MAX_CACHED_DEPTH * hypothesisCount) return;
    this.entries = new Array(2 ** (32 - Math.clz32(8 * MAX_CACHED_DEPTH * hypothesisCount - 1))).fill(EMPTY_PREFIX);
  }

  getPrefix(lastLink: number): Prefix {
    const { alphabet, tokens, entries } = this;
    // A multiplicative hash, since the links of one hypothesis tend to be a beam width apart.
    const shift = Math.clz32(entries.length - 1);
    const getIndex = (link: number): number => Math.imul(link, 0x9e3779b1) >>> shift;
    const missingLinks: number[] = [];
    let link = lastLink;
    for (; link > 0 && entries[getIndex(link)].link !== link; link = tokens.getPreviousLink(link))
      missingLinks.push(link);
    let prefix = link > 0 ? entries[getIndex(link)] : EMPTY_PREFIX;
    for (let depth = missingLinks.length - 1; depth >= 0; depth--) {
      link = missingLinks[depth];
      prefix = appendToken(alphabet, prefix, link, tokens.getId(link));
      if (depth < MAX_CACHED_DEPTH) entries[getIndex(link)] = prefix;
    }
    return prefix;
  }

  getText(prefix: Prefix): string {
    const { alphabet } = this;
    const { link, text, spaces, suffix } = prefix;
    // Trimming would flatten the suffix.
    const isTrimmed =
      text !== '' && suffix !== '' && !alphabet.hasBytes && endsInNonSpace(alphabet.pieces[this.tokens.getId(link)]);
    return alphabet.reorderText(
      isTrimmed ? text + spaces + suffix : commitSuffix(alphabet, prefix, suffix.length).text,
    );
  }
}
