import type { TypedArray } from 'tensorlane';

/** A tensor as [outerSize, axisSize, innerSize], with parameters that vary on the middle axis. */
export interface Geometry {
  axisSize: number;
  innerSize: number;
  blockSize: number;
}

export function quantizeLoop(
  x: Float32Array,
  scales: Float32Array,
  zeroPoints: TypedArray,
  { axisSize, innerSize, blockSize }: Geometry,
  min: number,
  max: number,
  isPacked: boolean,
  out?: TypedArray,
): TypedArray {
  const typedZeroPoints = zeroPoints as Int8Array;
  const y =
    out && !isPacked
      ? (out as Int8Array<ArrayBuffer>)
      : new (typedZeroPoints.constructor as Int8ArrayConstructor)(x.length);
  const runLength = innerSize > 1 ? innerSize : blockSize || 1;
  if (blockSize > 0 ? innerSize > 1 : runLength === 1) {
    const rowLength = blockSize > 0 ? innerSize : axisSize;
    for (let i = 0, row = 0; i < x.length; row++) {
      const base = blockSize > 0 ? Math.floor(row / blockSize) * rowLength : 0;
      for (let index = base; index < base + rowLength; index++, i++) {
        const value = (Math.floor(x[i] / scales[index] + 0.5) | 0) + typedZeroPoints[index];
        y[i] = Math.max(min, Math.min(value, max));
      }
    }
  } else {
    for (let i = 0, index = 0; i < x.length; index = index + 1 < scales.length ? index + 1 : 0) {
      const reciprocal = 1 / scales[index];
      const offset = typedZeroPoints[index] + 0.5;
      for (const end = i + runLength; i < end; i++) {
        const value = Math.floor(x[i] * reciprocal + offset) | 0;
        y[i] = Math.max(min, Math.min(value, max));
      }
    }
  }
  if (!isPacked) return y;
  const pairs = (out as Uint8Array<ArrayBuffer> | undefined) ?? new Uint8Array(x.length / 2);
  for (let i = 0; i < pairs.length; i++) pairs[i] = (y[2 * i] & 15) | (y[2 * i + 1] << 4);
  return pairs;
}

/** Uint8ClampedArray rounds and saturates. */
export function quantizeClampedLoop(
  x: Float32Array,
  scale: number,
  zeroPoint: number,
  y = new Uint8ClampedArray(x.length),
): Uint8ClampedArray {
  const reciprocal = 1 / scale;
  for (let i = 0; i < x.length; i++) y[i] = x[i] * reciprocal + zeroPoint;
  return y;
}

export function dequantizeLoop(
  q: TypedArray,
  scales: Float32Array,
  zeroPoints: TypedArray,
  { axisSize, innerSize, blockSize }: Geometry,
  isPacked: boolean,
  values = new Float32Array(isPacked ? 2 * q.length : q.length),
): Float32Array {
  const input = q as Int8Array;
  const typedZeroPoints = zeroPoints as Int8Array;
  const runLength = innerSize > 1 ? innerSize : blockSize || 1;
  if (runLength === 1) {
    for (let i = 0; i < values.length;) {
      for (let index = 0; index < axisSize; index++, i++)
        values[i] = (input[i] - typedZeroPoints[index]) * scales[index];
    }
    return values;
  }
  for (let i = 0, index = 0; i < values.length; index = index + 1 < scales.length ? index + 1 : 0) {
    const scale = scales[index];
    const zeroPoint = typedZeroPoints[index];
    const end = i + runLength;
    if (!isPacked) for (; i < end; i++) values[i] = (input[i] - zeroPoint) * scale;
    for (; i < end; i += 2) {
      const pair = input[i >> 1];
      values[i] = ((pair & 15) - zeroPoint) * scale;
      values[i + 1] = ((pair >> 4) - zeroPoint) * scale;
    }
  }
  return values;
}

export function dynamicQuantizeLoop(x: Float32Array): Uint8ClampedArray {
  let min = 0;
  let max = 0;
  for (let i = 0; i < x.length; i++) {
    if (x[i] < min) min = x[i];
    if (x[i] > max) max = x[i];
  }
  const reciprocal = 255 / (max - min);
  const zeroPoint = Math.round(-min * reciprocal);
  const y = new Uint8ClampedArray(x.length);
  for (let i = 0; i < x.length; i++) y[i] = x[i] * reciprocal + zeroPoint;
  return y;
}
