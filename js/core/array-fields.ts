// A typed array's fields, by their built-in getters. Code that meets many classes of array reads them faster this way,
// and no subclass or own property can change the answer.
import type { TypedArray } from './dtype.js';

function createGetter<Field, Value = TypedArray>(key: PropertyKey): (value: Value) => Field {
  const getter = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Int8Array.prototype), key)?.get;
  return Function.prototype.call.bind(getter as () => Field);
}

/** Such as `'Float32Array'`, in any realm. Undefined for anything but a typed array. */
export const getClassName = createGetter<string | undefined, unknown>(Symbol.toStringTag);
export const getLength = createGetter<number>('length');
export const getByteLength = createGetter<number>('byteLength');
export const getByteOffset = createGetter<number>('byteOffset');
export const getBuffer = createGetter<ArrayBufferLike>('buffer');

/** `destination.set(source, offset)`. */
export const copyArray: (destination: TypedArray, source: TypedArray, offset: number) => void =
  Function.prototype.call.bind(Int8Array.prototype.set);
