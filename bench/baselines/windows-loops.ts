// JavaScript loops for the windows family. Each uses only its arguments and globals: see `createLoopBaseline`.
import type { TypedArray } from 'tensorlane';

/** The loops are typed for one class of array, and run on any. */
type Numbers = Float32Array;
type NumbersType = Float32ArrayConstructor;

export const toNumbers = (data: TypedArray): Numbers => data as Numbers;

/** x is `[outerCount, size, innerCount]`. */
export function unfoldLoop(x: Numbers, [size, innerCount, width, step]: number[], out?: Numbers): Numbers {
  const windowCount = Math.floor((size - width) / step) + 1;
  const y = out ?? new (x.constructor as NumbersType)((x.length / size) * windowCount * width);
  let offset = 0;
  for (let base = 0; base < x.length; base += size * innerCount) {
    for (let k = 0, start = base; k < windowCount; k++, start += step * innerCount) {
      if (innerCount > 1) {
        for (let i = start; i < start + innerCount; i++) {
          for (let j = 0; j < width; j++) y[offset++] = x[i + j * innerCount];
        }
      } else if (width < 48) {
        for (let j = 0; j < width; j++) y[offset++] = x[start + j];
      } else {
        y.set(x.subarray(start, start + width), offset);
        offset += width;
      }
    }
  }
  return y;
}

export function stringWindowsLoop(words: string[], width: number): string[] {
  const y: string[] = new Array((words.length - width + 1) * width);
  for (let start = 0, offset = 0; offset < y.length; start++) {
    for (let j = 0; j < width; j++) y[offset++] = words[start + j];
  }
  return y;
}

/** Appends x to a buffer in chunks, and returns the last chunk's windows. `out` must be long enough for any chunk's. */
export function streamLoop(x: Numbers, [chunkLength, width, step]: number[], out?: Numbers): Numbers {
  const buffer = new Float32Array(width + chunkLength);
  let y: Numbers = buffer;
  for (let first = 0, bufferedLength = 0; first < x.length; first += chunkLength) {
    buffer.set(x.subarray(first, first + chunkLength), bufferedLength);
    bufferedLength += chunkLength;
    const count = Math.max(0, Math.floor((bufferedLength - width) / step) + 1);
    y = out ? out.subarray(0, count * width) : new Float32Array(count * width);
    for (let k = 0; k < count; k++) y.set(buffer.subarray(k * step, k * step + width), k * width);
    buffer.copyWithin(0, count * step, bufferedLength);
    bufferedLength -= count * step;
  }
  return y;
}

/** x is planes of `height` by `width`. The index maps give each output position's source, or -1 for `value`. */
export function padLoop(
  x: Numbers,
  [height, width, left, value]: number[],
  rowMap: Int32Array,
  columnMap: Int32Array,
  out?: Numbers,
): Numbers {
  const y = out ?? new (x.constructor as NumbersType)((x.length / (height * width)) * rowMap.length * columnMap.length);
  const copiesPadding = columnMap[0] >= 0 && columnMap[columnMap.length - 1] >= 0;
  if ((value !== 0 || out) && (!copiesPadding || rowMap.includes(-1))) y.fill(value);
  for (let plane = 0, destination = 0; plane < x.length; plane += height * width) {
    for (let row = 0; row < rowMap.length; row++, destination += columnMap.length) {
      if (rowMap[row] < 0) continue;
      const source = plane + rowMap[row] * width;
      if (width < 48) for (let i = 0; i < width; i++) y[destination + left + i] = x[source + i];
      else y.set(x.subarray(source, source + width), destination + left);
      if (!copiesPadding) continue;
      for (let i = 0; i < left; i++) y[destination + i] = x[source + columnMap[i]];
      for (let i = left + width; i < columnMap.length; i++) y[destination + i] = x[source + columnMap[i]];
    }
  }
  return y;
}

export function padBatchLoop(sequences: Numbers[], itemLength: number) {
  const lengths = new Int32Array(sequences.length);
  let maxLength = 0;
  for (let i = 0; i < sequences.length; i++) {
    lengths[i] = sequences[i].length / itemLength;
    maxLength = Math.max(maxLength, lengths[i]);
  }
  const values = new (sequences[0].constructor as NumbersType)(sequences.length * maxLength * itemLength);
  const mask = new Int32Array(sequences.length * maxLength);
  for (let i = 0; i < sequences.length; i++) {
    values.set(sequences[i], i * maxLength * itemLength);
    mask.fill(1, i * maxLength, i * maxLength + lengths[i]);
  }
  return { values, lengths, mask };
}

export function padTokensLoop(lists: number[][]) {
  const lengths = Int32Array.from(lists, (list) => list.length);
  const maxLength = Math.max(...lengths);
  const values = new BigInt64Array(lists.length * maxLength);
  const mask = new BigInt64Array(lists.length * maxLength);
  for (let i = 0; i < lists.length; i++) {
    for (let j = 0; j < lengths[i]; j++) values[i * maxLength + j] = BigInt(lists[i][j]);
    mask.fill(1n, i * maxLength, i * maxLength + lengths[i]);
  }
  return { values, lengths, mask };
}

/** Iterates over a result of four axes in order, given x's stride along each. */
export function transposeLoop(x: Numbers, [a, b, c, d]: number[], [sa, sb, sc, sd]: number[], out?: Numbers): Numbers {
  const y = out ?? new (x.constructor as NumbersType)(x.length);
  let offset = 0;
  for (let i = 0; i < a; i++) {
    for (let j = 0; j < b; j++) {
      for (let k = 0; k < c; k++) {
        for (let l = 0, source = i * sa + j * sb + k * sc; l < d; l++, source += sd) y[offset++] = x[source];
      }
    }
  }
  return y;
}
