// Validation of JavaScript types. Each op's plan, in C++, validates the values.

import type { EnumCode } from '../prebuilt/common.js';
import { createRangeError, createTypeError, formatList, quote } from './errors.js';
import { MAX_ELEMENTS, MAX_RANK } from './tensor.js';

export function parseNumber(op: string, name: string, value: unknown): number {
  if (typeof value !== 'number') throw createTypeError(op, name, 'a number', value);
  return value;
}

export function parseString(op: string, name: string, value: unknown): string {
  if (typeof value !== 'string') throw createTypeError(op, name, 'a string', value);
  return value;
}

export function parseBoolean(op: string, name: string, value: unknown): boolean {
  if (typeof value !== 'boolean') throw createTypeError(op, name, 'a boolean', value);
  return value;
}

function isInt32(value: unknown): value is number {
  return typeof value === 'number' && (value | 0) === value;
}

function createInt32Error(op: string, name: string, value: unknown): Error {
  if (Number.isInteger(value)) return createRangeError(op, name, 'be within the range of int32', value);
  return createTypeError(op, name, 'an integer', value);
}

/** An integer that fits int32. */
export function parseInt32(op: string, name: string, value: unknown): number {
  if (!isInt32(value)) throw createInt32Error(op, name, value);
  return value | 0;
}

/** `list.includes(value)`. The engine inlines this loop, which halves the time for a short list of names. */
export function isListed(list: readonly string[], value: unknown): boolean {
  for (let index = 0; index < list.length; index++) if (list[index] === value) return true;
  return false;
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
}

/** A copy of a list with at most two int32 values per axis. */
export function parseInt32List(op: string, name: string, value: unknown): number[] {
  if (!isList(value)) throw createTypeError(op, name, 'an array of integers', value);
  const { length } = value;
  if (length > 2 * MAX_RANK) throw createRangeError(op, name, `fit a rank of at most ${MAX_RANK}`, `${length} entries`);
  const copy: number[] = new Array(length);
  for (let i = 0; i < length; i++) {
    const entry = value[i];
    if (!isInt32(entry)) throw createInt32Error(op, `${name}[${i}]`, entry);
    copy[i] = entry | 0;
  }
  return copy;
}

export function parseOptionalInt32List(op: string, name: string, value: unknown): number[] | undefined {
  return value === undefined ? undefined : parseInt32List(op, name, value);
}

function createShapeError(op: string, name: string, shape: number[]): RangeError {
  let rule = `have at most ${MAX_ELEMENTS} elements`;
  if (shape.some((size) => size < 0)) rule = 'have no negative size';
  if (shape.length > MAX_RANK) rule = `have rank at most ${MAX_RANK}`;
  return createRangeError(op, name, rule, formatList(shape));
}

/** A copy of a shape that is within the limits. */
export function parseShape(op: string, name: string, value: unknown): number[] {
  const shape = parseInt32List(op, name, value);
  let signBits = 0;
  let count = 1;
  for (let axis = 0; axis < shape.length; axis++) {
    signBits |= shape[axis];
    count *= shape[axis];
  }
  if (signBits < 0 || count > MAX_ELEMENTS || shape.length > MAX_RANK) throw createShapeError(op, name, shape);
  return shape;
}

/** The C++ value of an enum's name. `names` is one of the generated `…_NAMES` lists of js/prebuilt. */
export function parseEnum<T extends string>(
  op: string,
  name: string,
  value: unknown,
  names: readonly T[],
): EnumCode<T> {
  for (let index = 0; index < names.length; index++) if (names[index] === value) return index as EnumCode<T>;
  const expected = `one of ${names.map(quote).join(', ')}`;
  throw typeof value === 'string'
    ? createRangeError(op, name, `be ${expected}`, quote(value))
    : createTypeError(op, name, expected, value);
}

export function parseOneOf<T extends string>(op: string, name: string, value: unknown, names: readonly T[]): T {
  return names[parseEnum(op, name, value, names)];
}
