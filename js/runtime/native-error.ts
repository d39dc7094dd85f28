import { formatList } from '../core/errors.js';
import { DTYPE_NAMES, ERROR_ARGUMENT_KIND_NAMES } from '../prebuilt/common.js';
import type { Heap } from './heap.js';

/** Decodes the `ErrorInfo` struct (cpp/core/status.h) at byte offset `address`, and returns its RangeError. */
export function decodeNativeError(op: string, heap: Heap, address: number): RangeError {
  const fields = new DataView(heap.buffer, address);
  const args: (string | number)[] = [];
  let listStart = 0;
  for (let i = 0; i < fields.getInt32(4, true); i++) {
    const kind = ERROR_ARGUMENT_KIND_NAMES[fields.getInt32(8 + 16 * i, true)];
    const value = fields.getFloat64(16 + 16 * i, true);
    if (kind === 'listStart') listStart = args.length;
    else if (kind === 'listEnd') args.push(formatList(args.splice(listStart)));
    else if (kind === 'text') args.push(heap.readAscii(value));
    else args.push(kind === 'dtype' ? DTYPE_NAMES[value] : value);
  }
  const format = heap.readAscii(fields.getInt32(0, true));
  return new RangeError(`${op}: ${format.replaceAll('{}', () => `${args.shift()}`)}`);
}
