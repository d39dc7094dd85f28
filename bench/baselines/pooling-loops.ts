// Optimized JavaScript loops for pooling. Each function may use only its arguments and globals.
import type { TypedArray } from 'tensorlane';

/** A pooling of `[planeCount, depth, height, width, channelCount]`. Each list has one entry per spatial axis. */
export interface Geometry {
  planeCount: number;
  channelCount: number;
  inputSizes: number[];
  outputSizes: number[];
  outputLength: number;
  kernelShape: number[];
  strides: number[];
  dilations: number[];
  beginPads: number[];
}

export type Mode = 'max' | 'indices' | 'average';

/** With mode `'indices'`, which has no `out`, it returns the indices and ignores `out`. */
export function poolLoop(x: Float32Array, geometry: Geometry, mode: Mode, out?: TypedArray): TypedArray {
  const { planeCount, channelCount, inputSizes, outputSizes, outputLength, kernelShape, strides, dilations } = geometry;
  // For each axis and window: the start and end offsets without padding, and the element count.
  const inputStrides = [inputSizes[1] * inputSizes[2] * channelCount, inputSizes[2] * channelCount, channelCount];
  const [zBounds, yBounds, xBounds] = outputSizes.map((count, axis) => {
    const bounds = new Int32Array(3 * count);
    for (let i = 0; i < count; i++) {
      let start = i * strides[axis] - geometry.beginPads[axis];
      const end = Math.min(start + (kernelShape[axis] - 1) * dilations[axis] + 1, inputSizes[axis]);
      while (start < 0) start += dilations[axis];
      bounds[3 * i] = start * inputStrides[axis];
      bounds[3 * i + 1] = end * inputStrides[axis];
      bounds[3 * i + 2] = Math.ceil((end - start) / dilations[axis]);
    }
    return bounds;
  });
  const [zStep, yStep, xStep] = dilations.map((dilation, axis) => dilation * inputStrides[axis]);
  const hasIndices = mode === 'indices';
  const isAverage = mode === 'average';
  const y =
    out && !hasIndices
      ? (out as Float32Array<ArrayBuffer>)
      : new (x.constructor as Float32ArrayConstructor)(outputLength);
  const indices = new Int32Array(hasIndices ? outputLength : 0);
  let outputIndex = 0;
  for (let plane = 0; plane < planeCount; plane++) {
    for (let k = 0; k < zBounds.length; k += 3) {
      for (let j = 0; j < yBounds.length; j += 3) {
        for (let i = 0; i < xBounds.length; i += 3) {
          for (let channel = 0; channel < channelCount; channel++) {
            const base = plane * inputSizes[0] * inputStrides[0] + channel;
            let maxIndex = base + zBounds[k] + yBounds[j] + xBounds[i];
            let max = x[maxIndex];
            let sum = 0;
            for (let slice = base + zBounds[k]; slice < base + zBounds[k + 1]; slice += zStep) {
              for (let row = slice + yBounds[j]; row < slice + yBounds[j + 1]; row += yStep) {
                for (let index = row + xBounds[i], end = row + xBounds[i + 1]; index < end; index += xStep) {
                  if (isAverage) sum += x[index];
                  else if (x[index] > max) {
                    max = x[index];
                    maxIndex = index;
                  }
                }
              }
            }
            if (hasIndices) indices[outputIndex] = maxIndex;
            y[outputIndex++] = isAverage ? sum / (zBounds[k + 2] * yBounds[j + 2] * xBounds[i + 2]) : max;
          }
        }
      }
    }
  }
  return hasIndices ? indices : y;
}

/** {@link poolLoop} for the maxima of 2×2 windows at stride 2. It is branchless, since random data mispredicts. */
export function maxPool2x2Loop(x: Float32Array, geometry: Geometry, mode: Mode, out?: TypedArray): TypedArray {
  const { planeCount, channelCount, inputSizes, outputSizes, outputLength } = geometry;
  const rowStride = inputSizes[2] * channelCount;
  const hasIndices = mode === 'indices';
  const y =
    out && !hasIndices
      ? (out as Float32Array<ArrayBuffer>)
      : new (x.constructor as Float32ArrayConstructor)(outputLength);
  const indices = new Int32Array(hasIndices ? outputLength : 0);
  let outputIndex = 0;
  for (let plane = 0; plane < planeCount; plane++) {
    for (let row = 0; row < outputSizes[1]; row++) {
      const start = (plane * inputSizes[1] + 2 * row) * rowStride;
      for (let pixel = start, end = start + 2 * outputSizes[2] * channelCount; pixel < end; pixel += 2 * channelCount) {
        for (let i = pixel; i < pixel + channelCount; i++) {
          const top = i + channelCount * +(x[i + channelCount] > x[i]);
          const bottom = i + rowStride + channelCount * +(x[i + rowStride + channelCount] > x[i + rowStride]);
          const maxIndex = top + (bottom - top) * +(x[bottom] > x[top]);
          if (hasIndices) indices[outputIndex] = maxIndex;
          y[outputIndex++] = x[maxIndex];
        }
      }
    }
  }
  return hasIndices ? indices : y;
}

/** The scores of the best peaks. It checks a window only if its center beats the worst of the best `maxPeaks` so far. */
export function findPeaksLoop(
  x: Float32Array,
  shape: number[],
  radius: number,
  threshold: number,
  maxPeaks: number,
): number[] {
  const [, height, width] = shape;
  // A function of its own, so that the engine compiles it as a tight loop.
  function findNextCandidate(scores: Float32Array, start: number, minScore: number): number {
    const { length } = scores;
    for (let index = start; index < length; index++) if (scores[index] > minScore) return index;
    return -1;
  }
  function isWindowMaximum(index: number): boolean {
    const column = index % width;
    const row = ((index - column) / width) % height;
    const right = Math.min(radius, width - 1 - column);
    for (let j = -Math.min(radius, row); j <= Math.min(radius, height - 1 - row); j++) {
      for (let i = -Math.min(radius, column); i <= right; i++) if (x[index + j * width + i] > x[index]) return false;
    }
    return true;
  }
  const selectBest = (indices: number[]): number[] => indices.sort((a, b) => x[b] - x[a]).slice(0, maxPeaks);

  let peaks: number[] = [];
  let minScore = threshold;
  for (let index = findNextCandidate(x, 0, minScore); index >= 0; index = findNextCandidate(x, index + 1, minScore)) {
    if (!isWindowMaximum(index) || peaks.push(index) < 2 * maxPeaks) continue;
    peaks = selectBest(peaks);
    minScore = x[peaks[maxPeaks - 1]];
  }
  return selectBest(peaks).map((index) => x[index]);
}
