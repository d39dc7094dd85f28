import { allocateOrThrow, createTypeError } from '../../core/errors.js';
import type { StoredTensor } from '../../runtime/call.js';
import { writeUtf8 } from './utf8.js';

/** A copy of an array of strings. */
export function parseStringArray(op: string, name: string, value: unknown, expected = 'an array of strings'): string[] {
  if (!Array.isArray(value)) throw createTypeError(op, name, expected, value);
  const strings: string[] = [];
  for (let i = 0, { length } = value; i < length; i++) {
    const entry: unknown = value[i];
    if (typeof entry !== 'string') throw createTypeError(op, `${name}[${i}]`, 'a string', entry);
    strings.push(entry);
  }
  return strings;
}

function writeByteString(byteString: string, bytes: Uint8Array, offset: number): number {
  for (let i = 0; i < byteString.length; i++) bytes[offset + i] = byteString.charCodeAt(i);
  return offset + byteString.length;
}

/** `StringTable` of cpp/ops/ctc/string_table.h. */
export function packStringTable(op: string, strings: readonly string[], areByteStrings = false): StoredTensor {
  const write = areByteStrings ? writeByteString : writeUtf8;
  let offset = 4 * (strings.length + 1);
  let maxBytes = offset;
  for (const text of strings) maxBytes += 3 * text.length;
  const words = allocateOrThrow(op, `${maxBytes} bytes of text`, () => new Int32Array(Math.ceil(maxBytes / 4)));
  const bytes = new Uint8Array(words.buffer);
  for (let i = 0; i < strings.length; i++) {
    words[i] = offset;
    offset = write(strings[i], bytes, offset);
  }
  words[strings.length] = offset;
  const data = words.subarray(0, Math.ceil(offset / 4));
  return { dtype: 'int32', shape: [data.length], data };
}
