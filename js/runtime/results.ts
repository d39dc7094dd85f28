import { getLength } from '../core/array-fields.js';
import { getStorageArrayType, getStorageDType, type StoredDType, type TypedArray } from '../core/dtype.js';
import { createOutOfMemoryError, createRangeError, formatList } from '../core/errors.js';
import type { Out } from './call.js';

/** From this size, zeroing an array costs more than the slower call that avoids it. */
const MIN_UNINITIALIZED_BYTES = 32 * 1024;

/** Throws if `out` cannot hold a result whose data has `length` elements. */
export function validateOut(op: string, out: Out, dtype: StoredDType, shape: number[], length: number): void {
  if (out.dtype !== dtype && !(out.isDTypeInferred && out.dtype === 'uint8' && getStorageDType(dtype) === 'uint8')) {
    throw new TypeError(`${op}: out must have the result's dtype, ${dtype}, received ${out.dtype}`);
  }
  if (getLength(out.data) !== length) {
    const rule = `have length ${length} for a result of shape ${formatList(shape)}`;
    throw createRangeError(op, 'out', rule, getLength(out.data));
  }
}

export function allocateZeros(op: string, dtypeCode: number, length: number): TypedArray {
  try {
    return new (getStorageArrayType(dtypeCode))(length);
  } catch (cause) {
    throw createOutOfMemoryError(op, 'the result', cause);
  }
}

/** The constructor copies `source`, converting by value, without zeroing first. */
export function allocateCopy(op: string, dtypeCode: number, source: TypedArray): TypedArray {
  try {
    return new (getStorageArrayType(dtypeCode))(source);
  } catch (cause) {
    throw createOutOfMemoryError(op, 'the result', cause);
  }
}

/**
 * For a result that is written in several ranges, which cover it. Zeroing would be a second pass over the memory,
 * which a loop that converts an array does not make. Only Node's `Buffer` can allocate without it.
 */
export function allocateUninitialized(op: string, dtypeCode: number, length: number): TypedArray {
  const ArrayType = getStorageArrayType(dtypeCode);
  const bytes = length * ArrayType.BYTES_PER_ELEMENT;
  const { Buffer } = globalThis as { Buffer?: { allocUnsafeSlow(bytes: number): Uint8Array } };
  if (!Buffer || bytes < MIN_UNINITIALIZED_BYTES) return allocateZeros(op, dtypeCode, length);
  try {
    return new ArrayType(Buffer.allocUnsafeSlow(bytes).buffer);
  } catch (cause) {
    throw createOutOfMemoryError(op, 'the result', cause);
  }
}
