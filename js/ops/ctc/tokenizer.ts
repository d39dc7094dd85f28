import { createRangeError, quote } from '../../core/errors.js';
import { type Alphabet, parseByteEntry } from './alphabet.js';

/** `<unk>` or `[UNK]`, whose letters spell nothing. */
const SPECIAL_PIECE = /^(<.+>|\[.+\])$/;

/** The proper prefixes and suffixes of the pieces, and the pieces joined by line breaks. */
interface Fragments {
  prefixes: Set<string>;
  suffixes: Set<string>;
  joinedPieces: string;
}

/** Spells texts with a vocabulary's entries. */
export class Tokenizer {
  private readonly idByPiece = new Map<string, number>();
  private maxPieceLength = 0;
  private hasWordStartPiece = false;
  private cachedFragments: Fragments | undefined;

  constructor(private readonly alphabet: Alphabet) {
    // Of equal entries the last one counts, as in PaddleOCR's training. Bytes are only a fallback.
    alphabet.pieces.forEach((piece, id) => {
      if (piece === '' || alphabet.isBlank(id)) return;
      if (this.idByPiece.has(piece) && parseByteEntry(alphabet.vocabulary[id]) !== undefined) return;
      this.idByPiece.set(piece, id);
      this.maxPieceLength = Math.max(this.maxPieceLength, piece.length);
      this.hasWordStartPiece ||= piece.length > 1 && piece[0] === ' ';
    });
  }

  /**
   * The ways in which a model may spell `text`: as it is and, if pieces start words with a space as SentencePiece's do,
   * after a space.
   */
  findSpellings(op: string, name: string, text: string): number[][] {
    const encoded = this.alphabet.encodeText(this.alphabet.reorderText(text));
    const variants = this.hasWordStartPiece && /^[^ ]/.test(encoded) ? [encoded, ` ${encoded}`] : [encoded];
    const spellings = variants.map((variant) => this.splitByLongestMatch(variant)).filter((ids) => ids !== undefined);
    if (spellings.length > 0) return spellings;
    const padded = variants[variants.length - 1];
    throw this.createSpellingError(
      op,
      name,
      text,
      padded,
      this.findReachable(padded, [0, padded.length - encoded.length]),
    );
  }

  /** Throws unless `text`, which is in frame order, can occur within a decoded text. */
  validateSubstring(op: string, name: string, text: string): void {
    const encoded = this.alphabet.encodeText(text);
    let index = 0;
    while (index < encoded.length && this.idByPiece.has(encoded[index])) index++;
    if (index === encoded.length) return;

    const { prefixes, suffixes, joinedPieces } = this.getFragments();
    const starts = [0];
    for (let end = 1; end < this.maxPieceLength && end <= encoded.length; end++) {
      if (suffixes.has(encoded.slice(0, end))) starts.push(end);
    }
    const isReachable = this.findReachable(encoded, starts);
    for (let start = Math.max(0, encoded.length - this.maxPieceLength); start <= encoded.length; start++) {
      if (isReachable[start] && prefixes.has(encoded.slice(start))) return;
    }
    if (!joinedPieces.includes(encoded)) throw this.createSpellingError(op, name, text, encoded, isReachable);
  }

  /** Takes the longest piece after which the rest can still be spelled. */
  private splitByLongestMatch(encoded: string): number[] | undefined {
    const pieceEnds = new Int32Array(encoded.length);
    for (let start = encoded.length - 1; start >= 0; start--) {
      for (let end = Math.min(encoded.length, start + this.maxPieceLength); end > start && !pieceEnds[start]; end--) {
        if ((end === encoded.length || pieceEnds[end]) && this.idByPiece.has(encoded.slice(start, end)))
          pieceEnds[start] = end;
      }
    }
    const ids: number[] = [];
    for (let start = 0; start < encoded.length; start = pieceEnds[start]) {
      if (!pieceEnds[start]) return undefined;
      ids.push(this.idByPiece.get(encoded.slice(start, pieceEnds[start])) as number);
    }
    return ids;
  }

  /** Marks the indices of `encoded` that whole pieces lead to from one of `starts`. */
  private findReachable(encoded: string, starts: readonly number[]): Uint8Array {
    const isReachable = new Uint8Array(encoded.length + 1);
    for (const start of starts) isReachable[start] = 1;
    for (let start = 0; start < encoded.length; start++) {
      const maxEnd = Math.min(encoded.length, start + this.maxPieceLength);
      for (let end = start + 1; isReachable[start] && end <= maxEnd; end++) {
        if (this.idByPiece.has(encoded.slice(start, end))) isReachable[end] = 1;
      }
    }
    return isReachable;
  }

  private getFragments(): Fragments {
    if (this.cachedFragments) return this.cachedFragments;
    const pieces = [...this.idByPiece.keys()].filter((piece) => !SPECIAL_PIECE.test(piece));
    const fragments = { prefixes: new Set(['']), suffixes: new Set<string>(), joinedPieces: pieces.join('\n') };
    for (const piece of pieces) {
      for (let i = 1; i < piece.length; i++) {
        fragments.prefixes.add(piece.slice(0, i));
        fragments.suffixes.add(piece.slice(i));
      }
    }
    this.cachedFragments = fragments;
    return fragments;
  }

  /** Names the first character that is in no piece, or else the one at which spelling stops. */
  private createSpellingError(
    op: string,
    name: string,
    text: string,
    encoded: string,
    isReachable: Uint8Array,
  ): RangeError {
    const { alphabet } = this;
    const { joinedPieces } = this.getFragments();
    const stop = isReachable.lastIndexOf(1);
    let character: string | undefined;
    let offset = 0;
    for (const candidate of alphabet.decodePieces(encoded)) {
      const bytes = alphabet.encodeText(candidate);
      offset += bytes.length;
      if (offset <= stop) continue;
      character ??= candidate;
      if (offset > stop + this.maxPieceLength) break;
      if (joinedPieces.includes(bytes)) continue;
      character = candidate;
      break;
    }
    const received = `the character ${quote(character ?? '')} in ${quote(text)}`;
    return createRangeError(op, name, 'be spelled with entries of the vocabulary, which are case-sensitive', received);
  }
}
