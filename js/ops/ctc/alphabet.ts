import type { CtcAlphabet } from '../../prebuilt/ctc.js';
import type { StoredTensor } from '../../runtime/call.js';
import { packStringTable } from './string-table.js';
import { decodeByteString, encodeByteString } from './utf8.js';

const BYTE_ENTRY = /^<0x[\dA-Fa-f]{2}>$/;
const RIGHT_TO_LEFT_LETTER = /(?=\p{L})[\p{Script=Arabic}\p{Script=Hebrew}]/u;
const LEFT_TO_RIGHT_RUN_OR_CHARACTER = /[a-zA-Z\d :*./%+-]+|./gsu;

/** The value of an entry spelled `<0xNN>`, or undefined. */
export function parseByteEntry(entry: string): number | undefined {
  return entry.length === 6 && BYTE_ENTRY.test(entry) ? Number(entry.slice(1, -1)) : undefined;
}

export function hasRightToLeftLetter(text: string): boolean {
  return RIGHT_TO_LEFT_LETTER.test(text);
}

/** A decoder's classes and their texts. */
export class Alphabet {
  /** Whether some entry is a byte. Pieces, and whatever is joined from them, are then byte strings. */
  readonly hasBytes: boolean;
  /** What each class adds to a text. */
  readonly pieces: readonly string[];
  /** Whether texts may need conversion between visual and logical order. */
  readonly reorders: boolean;
  private cachedStringTable: StoredTensor | undefined;

  constructor(
    readonly vocabulary: readonly string[],
    readonly native: CtcAlphabet,
    visualOrder: boolean,
  ) {
    this.hasBytes = vocabulary.some((entry) => parseByteEntry(entry) !== undefined);
    this.pieces = !this.hasBytes
      ? vocabulary
      : vocabulary.map((entry) => {
          const byte = parseByteEntry(entry);
          return byte === undefined ? encodeByteString(entry) : String.fromCharCode(byte);
        });
    this.reorders = visualOrder && (this.hasBytes || hasRightToLeftLetter(vocabulary.join('')));
  }

  isBlank(id: number): boolean {
    const { classCount, blankIndex, secondBlankIndex = blankIndex } = this.native;
    return (id - blankIndex) % classCount === 0 || (id - secondBlankIndex) % classCount === 0;
  }

  /** A sequence of no frames. Decoding it validates the options. */
  createEmptyFrames(): StoredTensor {
    return { dtype: 'float32', shape: [0, this.vocabulary.length], data: new Float32Array(0) };
  }

  getStringTable(op: string): StoredTensor {
    this.cachedStringTable ??= packStringTable(op, this.pieces, this.hasBytes);
    return this.cachedStringTable;
  }

  /** Converts a text to the form of joined pieces. */
  encodeText(text: string): string {
    return this.hasBytes ? encodeByteString(text) : text;
  }

  decodePieces(joinedPieces: string): string {
    return this.hasBytes ? decodeByteString(joinedPieces) : joinedPieces;
  }

  /** Converts from visual to logical order, or back. */
  reorderText(text: string): string {
    if (!this.reorders || !hasRightToLeftLetter(text)) return text;
    return (text.match(LEFT_TO_RIGHT_RUN_OR_CHARACTER) as string[]).reverse().join('');
  }
}
