import { parseIntegerTensor } from '../../inputs/integers.js';
import type { StoredTensor } from '../../runtime/call.js';

export function parseSequenceLengths(op: string, value: unknown): StoredTensor | undefined {
  return value === undefined ? undefined : parseIntegerTensor(op, 'sequenceLengths', value);
}
