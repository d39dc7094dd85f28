// The JavaScript baselines of the scores ops. A line has `length` elements that are `innerCount` apart.
import type { TypedArray } from 'tensorlane';

type Constructor<A> = new (length: number) => A;

export function softmaxRows(
  x: Float32Array,
  length: number,
  _innerCount: number,
  isLog: boolean,
  y = new (x.constructor as Constructor<Float32Array>)(x.length),
): Float32Array {
  for (let begin = 0; begin < x.length; begin += length) {
    const end = begin + length;
    let max = x[begin];
    for (let i = begin + 1; i < end; i++) if (x[i] > max) max = x[i];
    let total = 0;
    for (let i = begin; i < end; i++) {
      const term = Math.exp(x[i] - max);
      y[i] = term;
      total += term;
    }
    const normalizer = isLog ? max + Math.log(total) : 1 / total;
    if (isLog) for (let i = begin; i < end; i++) y[i] = x[i] - normalizer;
    else for (let i = begin; i < end; i++) y[i] *= normalizer;
  }
  return y;
}

export function softmaxColumns(
  x: Float32Array,
  length: number,
  innerCount: number,
  _isLog: boolean,
  y: Float32Array = new Float32Array(x.length),
): Float32Array {
  const totals = new Float32Array(innerCount);
  for (let begin = 0; begin < x.length; begin += length * innerCount) {
    const end = begin + length * innerCount;
    const maxima = x.slice(begin, begin + innerCount);
    totals.fill(0);
    for (let offset = begin + innerCount; offset < end; offset += innerCount) {
      for (let i = 0; i < innerCount; i++) if (x[offset + i] > maxima[i]) maxima[i] = x[offset + i];
    }
    for (let offset = begin; offset < end; offset += innerCount) {
      for (let i = 0; i < innerCount; i++) {
        y[offset + i] = Math.exp(x[offset + i] - maxima[i]);
        totals[i] += y[offset + i];
      }
    }
    for (let offset = begin; offset < end; offset += innerCount) {
      for (let i = 0; i < innerCount; i++) y[offset + i] /= totals[i];
    }
  }
  return y;
}

export function computeSigmoids(x: Float32Array, y = new Float32Array(x.length)): Float32Array {
  for (let i = 0; i < x.length; i++) y[i] = 1 / (1 + Math.exp(-x[i]));
  return y;
}

export function standardizeRows(
  x: Float32Array,
  length: number,
  _innerCount: number,
  y = new Float32Array(x.length),
): Float32Array {
  for (let begin = 0; begin < x.length; begin += length) {
    const end = begin + length;
    let sum = 0;
    let squareSum = 0;
    for (let i = begin; i < end; i++) {
      sum += x[i];
      squareSum += x[i] * x[i];
    }
    const mean = sum / length;
    const scale = 1 / Math.sqrt(squareSum / length - mean * mean + 1e-7);
    for (let i = begin; i < end; i++) y[i] = (x[i] - mean) * scale;
  }
  return y;
}

/** For one `[length, innerCount]` matrix. */
export function standardizeColumns(
  x: Float32Array,
  length: number,
  innerCount: number,
  y = new Float32Array(x.length),
): Float32Array {
  const means = new Float64Array(innerCount);
  const scales = new Float64Array(innerCount);
  for (let offset = 0; offset < x.length; offset += innerCount) {
    for (let i = 0; i < innerCount; i++) {
      means[i] += x[offset + i];
      scales[i] += x[offset + i] * x[offset + i];
    }
  }
  for (let i = 0; i < innerCount; i++) {
    means[i] /= length;
    scales[i] = 1 / Math.sqrt(scales[i] / length - means[i] * means[i] + 1e-7);
  }
  for (let offset = 0; offset < x.length; offset += innerCount) {
    for (let i = 0; i < innerCount; i++) y[offset + i] = (x[offset + i] - means[i]) * scales[i];
  }
  return y;
}

export function argMaxRows(
  x: TypedArray,
  length: number,
  _innerCount: number,
  indices = new Int32Array(x.length / length),
): Int32Array {
  for (let row = 0, begin = 0; row < indices.length; row++, begin += length) {
    let max = x[begin];
    let best = 0;
    for (let i = 1; i < length; i++) {
      if (x[begin + i] > max) {
        max = x[begin + i];
        best = i;
      }
    }
    indices[row] = best;
  }
  return indices;
}

/** For one `[length, innerCount]` matrix. */
export function argMaxColumns(
  x: TypedArray,
  length: number,
  innerCount: number,
  indices = new Int32Array(innerCount),
): Int32Array {
  const maxima = x.slice(0, innerCount);
  indices.fill(0);
  for (let row = 1, offset = innerCount; row < length; row++, offset += innerCount) {
    for (let i = 0; i < innerCount; i++) {
      if (x[offset + i] > maxima[i]) {
        maxima[i] = x[offset + i];
        indices[i] = row;
      }
    }
  }
  return indices;
}

export function topKByInsertion(x: TypedArray, length: number, k: number) {
  const indices = new Int32Array((x.length / length) * k);
  const values = new (x.constructor as Constructor<TypedArray>)(indices.length);
  for (let begin = 0, outputBegin = 0; begin < x.length; begin += length, outputBegin += k) {
    let threshold = x[begin];
    for (let i = 0; i < length; i++) {
      const value = x[begin + i];
      if (i >= k && value <= threshold) continue;
      let slot = outputBegin + Math.min(i, k - 1);
      for (; slot > outputBegin && values[slot - 1] < value; slot--) {
        values[slot] = values[slot - 1];
        indices[slot] = indices[slot - 1];
      }
      values[slot] = value;
      indices[slot] = i;
      threshold = values[outputBegin + k - 1];
    }
  }
  return { values, indices };
}

/** For one row, with a min-heap of the best k. */
export function topKByHeap(x: TypedArray, length: number, k: number) {
  const indices = new Int32Array(k).map((_, i) => i);
  const values = x.slice(0, k);
  const siftDown = (start: number, size: number, value: number | bigint, index: number): void => {
    let node = start;
    for (let child = 2 * node + 1; child < size; node = child, child = 2 * node + 1) {
      if (child + 1 < size && values[child + 1] < values[child]) child++;
      if (values[child] >= value) break;
      values[node] = values[child];
      indices[node] = indices[child];
    }
    values[node] = value;
    indices[node] = index;
  };
  for (let i = k >> 1; i >= 0; i--) siftDown(i, k, values[i], indices[i]);
  for (let i = k; i < length; i++) if (x[i] > values[0]) siftDown(0, k, x[i], i);
  for (let last = k - 1; last > 0; last--) {
    const value = values[last];
    const index = indices[last];
    values[last] = values[0];
    indices[last] = indices[0];
    siftDown(0, last, value, index);
  }
  return { values, indices };
}

/** Top-k by insertion into a sorted list; top-p by sorting only the tokens that can be in the nucleus. */
export function sampleToken(
  logits: Float32Array,
  weights: Float64Array,
  topK: number,
  topP: number,
  random: number,
): number[] {
  let minLogit = -Infinity;
  let maxLogit = -Infinity;
  if (topK < logits.length) {
    const best = new Float32Array(topK).fill(-Infinity);
    for (let i = 0; i < logits.length; i++) {
      if (logits[i] <= minLogit) continue;
      let slot = topK - 1;
      for (; slot > 0 && best[slot - 1] < logits[i]; slot--) best[slot] = best[slot - 1];
      best[slot] = logits[i];
      minLogit = best[topK - 1];
    }
    maxLogit = best[0];
  } else {
    for (let i = 0; i < logits.length; i++) if (logits[i] > maxLogit) maxLogit = logits[i];
  }

  const ids: number[] = [];
  let count = 0;
  let total = 0;
  for (let i = 0; i < logits.length; i++) {
    if (logits[i] < minLogit) continue;
    if (topK < logits.length) ids.push(i);
    weights[count] = Math.exp(logits[i] - maxLogit);
    total += weights[count++];
  }

  let minWeight = 0;
  if (topP < 1) {
    const cutoff = ((1 - topP) * total) / count;
    const sorted = new Float64Array(count);
    let rank = 0;
    for (let i = 0; i < count; i++) if (weights[i] >= cutoff) sorted[rank++] = weights[i];
    sorted.subarray(0, rank).sort();
    const target = topP * total;
    for (total = 0; total < target && rank > 0; total += minWeight) minWeight = sorted[--rank];
  }

  let drawn = 0;
  for (let i = 0, cumulative = 0; i < count && cumulative <= random * total; i++) {
    if (weights[i] < minWeight) continue;
    cumulative += weights[i];
    drawn = i;
  }
  return [ids[drawn] ?? drawn];
}
