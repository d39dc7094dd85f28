// UTF-8 without TextEncoder and TextDecoder, which an AudioWorklet lacks. A byte string has one character per byte.

/** Writes at most 3 bytes per UTF-16 code unit of `text`, and returns the offset after them. */
export function writeUtf8(text: string, bytes: Uint8Array, offset: number): number {
  let end = offset;
  for (let i = 0; i < text.length; i++) {
    let code = text.codePointAt(i) as number;
    if (code < 0x80) {
      bytes[end++] = code;
      continue;
    }
    if (code > 0xffff) i++;
    else if (code >> 11 === 0xd800 >> 11) code = 0xfffd;
    const continuationCount = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    bytes[end++] = (0xff80 >> continuationCount) | (code >> (6 * continuationCount));
    for (let shift = 6 * (continuationCount - 1); shift >= 0; shift -= 6) bytes[end++] = 0x80 | ((code >> shift) & 63);
  }
  return end;
}

export function encodeByteString(text: string): string {
  const bytes = new Uint8Array(3 * text.length);
  let byteString = '';
  for (let i = 0, length = writeUtf8(text, bytes, 0); i < length; i++) byteString += String.fromCharCode(bytes[i]);
  return byteString;
}

/** A lead byte and the continuation bytes that are valid after it, complete or not; or any other non-ASCII byte. */
const SEQUENCE =
  /[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])[\x80-\xbf]?|(?:\xf0[\x90-\xbf]|\xf4[\x80-\x8f]|[\xf1-\xf3][\x80-\xbf])[\x80-\xbf]{0,2}|[\x80-\xff]/g;

function decodeSequence(sequence: string): string {
  const lead = sequence.charCodeAt(0);
  const length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  if (sequence.length < length) return '\ufffd';
  let code = lead & (0x7f >> length);
  for (let i = 1; i < length; i++) code = (code << 6) | (sequence.charCodeAt(i) & 63);
  return String.fromCodePoint(code);
}

/** Each invalid sequence becomes U+FFFD, as with TextDecoder. */
export function decodeByteString(byteString: string): string {
  return byteString.replace(SEQUENCE, decodeSequence);
}

/** The index of a final sequence that later bytes could continue, or the length if there is none. */
export function findLastSequence(byteString: string): number {
  return byteString.length - (/[\xc2-\xf4][\x80-\xbf]{0,2}$/.exec(byteString.slice(-3))?.[0].length ?? 0);
}
