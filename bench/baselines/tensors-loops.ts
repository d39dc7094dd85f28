// JavaScript built-ins and loops for the tensors family. Each uses only its arguments and globals.
import type { TypedArray } from 'tensorlane';

export type ArrayType = new (source: TypedArray | number) => TypedArray;

export function castBuiltIn(x: TypedArray, Type: ArrayType, out?: TypedArray): TypedArray {
  if (!out) return new Type(x);
  out.set(x as never);
  return out;
}

export function widenToBigInt(x: TypedArray, y = new BigInt64Array(x.length)): BigInt64Array<ArrayBuffer> {
  const words = new Int32Array(y.buffer);
  for (let i = 0; i < x.length; i++) {
    words[2 * i] = x[i] as number;
    words[2 * i + 1] = (x[i] as number) >> 31;
  }
  return y;
}

export function fillBuiltIn(Type: ArrayType, count: number, value: number | bigint, y = new Type(count)): TypedArray {
  return y.fill(value as never);
}

/** Takes `count` columns, `step` apart from `start`, of rows of `width`. */
export function sliceLoop(x: Float32Array, [width, start, count, step]: number[], out?: Float32Array): Float32Array {
  const y = out ?? new Float32Array((x.length / width) * count);
  for (let source = start, offset = 0; offset < y.length; source += width, offset += count) {
    if (step === 1 && count >= 48) y.set(x.subarray(source, source + count), offset);
    else for (let i = 0; i < count; i++) y[offset + i] = x[source + i * step];
  }
  return y;
}

/** Joins matrices of `rowCount` rows side by side. */
export function concatLoop(inputs: Float32Array[], rowCount: number, out?: Float32Array): Float32Array {
  const y = out ?? new Float32Array(inputs.reduce((sum, x) => sum + x.length, 0));
  const stride = y.length / rowCount;
  let column = 0;
  for (const x of inputs) {
    const width = x.length / rowCount;
    for (let source = 0, offset = column; source < x.length; source += width, offset += stride) {
      if (width >= 48) y.set(rowCount === 1 ? x : x.subarray(source, source + width), offset);
      else for (let i = 0; i < width; i++) y[offset + i] = x[source + i];
    }
    column += width;
  }
  return y;
}
