import type { DType } from '../core/dtype.js';
import { createTypeError, describeValue } from '../core/errors.js';
import type { StoredTensor } from '../runtime/call.js';
import { createTypeMismatchError } from './convert.js';
import { flattenNested } from './nested.js';

/** A number, bigint or boolean as an operand of one element, for the C++ to cast to `dtype`. */
export function parseScalar(op: string, name: string, value: unknown, dtype: DType): StoredTensor | number {
  if (typeof value === 'number') return value;
  if (typeof value === 'bigint' || typeof value === 'boolean')
    return flattenNested(op, name, [value], true) as StoredTensor;
  throw typeof value === 'string'
    ? createTypeMismatchError(op, name, dtype, describeValue(value))
    : createTypeError(op, name, 'a number, bigint or boolean', value);
}

/** A value for a string tensor. */
export function parseStringScalar(op: string, name: string, value: unknown): string {
  if (typeof value !== 'string') throw createTypeMismatchError(op, name, 'string', describeValue(value));
  return value;
}
