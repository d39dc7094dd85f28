// The `out` of a stream's `push`, which may be longer than the result.
import { getLength } from '../core/array-fields.js';
import type { StoredDType, TypedArray } from '../core/dtype.js';
import { createRangeError, formatList } from '../core/errors.js';
import { parseOptions } from '../core/options.js';
import { type AnyTypedArray, countElements, type TensorObject } from '../core/tensor.js';
import type { Out } from '../runtime/call.js';
import { validateOut } from '../runtime/results.js';

/** Options of a stream's `push`. */
export interface PushOptions {
  /** A typed array or tensor of the result's type, at least as long as the result, whose `data` is its leading part. */
  out?: AnyTypedArray | TensorObject | undefined;
}

const OPTIONS = ['out'] as const;

/** The unvalidated `out` of a `push` call's options. */
export function getPushOut(op: string, options: PushOptions | undefined): unknown {
  return options === undefined ? undefined : parseOptions(op, options, OPTIONS).out;
}

/**
 * Validates `out` against a result of `dtype` and `shape`, and returns its leading part, for `run`. The `array` of the
 * return value is the result's `data`: the caller's own array if the lengths are equal, else a view of the same class.
 * Call it before changing the stream's state.
 */
export function getLeadingOut(op: string, out: Out | undefined, dtype: StoredDType, shape: number[]): Out | undefined {
  if (out === undefined) return undefined;
  const length = countElements(shape);
  const capacity = getLength(out.data);
  let leading = out;
  if (capacity > length) {
    const data = out.data.subarray(0, length) as TypedArray;
    const array = out.array === out.data ? data : (out.array.subarray(0, length) as TypedArray);
    leading = { dtype: out.dtype, isDTypeInferred: out.isDTypeInferred, data, array };
  } else if (capacity < length) {
    throw createRangeError(
      op,
      'out',
      `have length at least ${length} for a result of shape ${formatList(shape)}`,
      capacity,
    );
  }
  if (out.dtype !== dtype) validateOut(op, leading, dtype, shape, length);
  return leading;
}
