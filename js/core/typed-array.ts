import { getBuffer, getByteLength, getByteOffset, getClassName, getLength } from './array-fields.js';
import { getDTypeCode, getStorageArrayType, type StoredDType, type TypedArray } from './dtype.js';

/** The dtype of a typed array of any realm; undefined for anything else. */
export function getArrayDType(value: unknown): StoredDType | undefined {
  // Every call runs this, and a switch on constants is several times faster than a table.
  switch (getClassName(value)) {
    case 'Float32Array':
      return 'float32';
    case 'Float64Array':
      return 'float64';
    case 'Float16Array':
      return 'float16';
    case 'Int8Array':
      return 'int8';
    case 'Uint8Array':
      return 'uint8';
    case 'Uint8ClampedArray':
      return 'uint8';
    case 'Int16Array':
      return 'int16';
    case 'Uint16Array':
      return 'uint16';
    case 'Int32Array':
      return 'int32';
    case 'Uint32Array':
      return 'uint32';
    case 'BigInt64Array':
      return 'int64';
    case 'BigUint64Array':
      return 'uint64';
    default:
      return undefined;
  }
}

/** A view of `length` elements of `data`, of the storage class of `dtype`. */
export function createView(dtype: StoredDType, data: TypedArray, first = 0, length = getLength(data)): TypedArray {
  const Type = getStorageArrayType(getDTypeCode(dtype));
  return new Type(getBuffer(data), getByteOffset(data) + first * Type.BYTES_PER_ELEMENT, length);
}

/** A view of `data` whose class is that of a result's `data`: the same array, except for float16 bit patterns. */
export function exposeData(op: string, dtype: StoredDType, data: TypedArray): TypedArray {
  if (dtype !== 'float16') return data;
  if (typeof Float16Array === 'undefined') {
    throw new Error(`${op}: float16 results need Float16Array: Chrome or Edge 135, Firefox 129, Safari 18.2, or later`);
  }
  return new Float16Array(getBuffer(data) as ArrayBuffer, getByteOffset(data), getLength(data));
}

/** Whether an array of length 0 is detached, or out of bounds of a buffer that has shrunk. */
export function isDetached(data: TypedArray): boolean {
  try {
    data.at(0);
    return false;
  } catch {
    return true;
  }
}

/** Whether writing one could change the other. Two SharedArrayBuffer objects can stand for the same memory. */
export function mayOverlap(a: TypedArray, b: TypedArray): boolean {
  const aStart = getByteOffset(a);
  const bStart = getByteOffset(b);
  if (aStart >= bStart + getByteLength(b) || bStart >= aStart + getByteLength(a)) return false;
  const buffer = getBuffer(a);
  return buffer === getBuffer(b) || (isShared(buffer) && isShared(getBuffer(b)));
}

function isShared(buffer: ArrayBufferLike): boolean {
  return !(buffer instanceof ArrayBuffer) && buffer[Symbol.toStringTag] === 'SharedArrayBuffer';
}
