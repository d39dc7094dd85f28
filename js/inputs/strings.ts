import { createRangeError, createTypeError, formatList } from '../core/errors.js';
import { countElements } from '../core/tensor.js';

/** Engines end the process, with no exception, when a plain array outgrows them. */
export const MAX_PLAIN_ELEMENTS = 2 ** 25;

/** Throws if a tensor is too large for plain arrays. */
export function checkPlainSize(op: string, shape: readonly number[], count = countElements(shape)): void {
  if (count <= MAX_PLAIN_ELEMENTS) return;
  throw createRangeError(
    op,
    'a tensor of plain arrays',
    `have at most ${MAX_PLAIN_ELEMENTS} elements`,
    `shape ${formatList(shape)}`,
  );
}

/** The array for a string result of this shape: that of `out`, or a new one. */
export function getStringResultData(op: string, shape: readonly number[], out: unknown): string[] {
  checkPlainSize(op, shape);
  const count = countElements(shape);
  if (out === undefined) return new Array(count);
  const data = Array.isArray(out) ? out : (out as { data?: unknown } | null)?.data;
  if (!Array.isArray(data)) throw createTypeError(op, 'out', 'a string tensor or an array', out);
  if (data.length !== count)
    throw createRangeError(op, 'out', `have length ${count} for a result of shape ${formatList(shape)}`, data.length);
  return data;
}
