// The JavaScript baselines of the embeddings ops.

export function meanPoolRows(
  x: Float32Array,
  mask: Int32Array,
  tokenCount: number,
  dimension: number,
  y = new Float32Array((mask.length / tokenCount) * dimension),
): Float32Array {
  y.fill(0);
  for (let firstRow = 0, output = 0; firstRow < mask.length; firstRow += tokenCount, output += dimension) {
    let count = 0;
    for (let row = firstRow; row < firstRow + tokenCount; row++) {
      if (mask[row] === 0) continue;
      count++;
      for (let i = 0, offset = row * dimension; i < dimension; i++) y[output + i] += x[offset + i];
    }
    for (let i = 0; i < dimension; i++) y[output + i] /= count;
  }
  return y;
}

export function normalizeRows(x: Float32Array, length: number, y = new Float32Array(x.length)): Float32Array {
  for (let begin = 0; begin < x.length; begin += length) {
    let squareSum = 0;
    for (let i = begin; i < begin + length; i++) squareSum += x[i] * x[i];
    const scale = 1 / Math.max(Math.sqrt(squareSum), 1e-12);
    for (let i = begin; i < begin + length; i++) y[i] = x[i] * scale;
  }
  return y;
}

/** For rows whose length is a multiple of 8. Branch-free, since the signs are unpredictable. */
export function packSigns(x: Float32Array | Int8Array, packed = new Uint8Array(x.length / 8)): Uint8Array {
  for (let byte = 0; byte < packed.length; byte++) {
    let bits = 0;
    for (let i = 8 * byte; i < 8 * byte + 8; i++) bits = (bits << 1) | +(x[i] > 0);
    packed[byte] = bits;
  }
  return packed;
}

/** The k best scores of each query. For `'hamming'`, the arrays are Int32Array views and `dimension` counts words. */
export function searchByScan(
  queries: Float32Array | Int8Array | Int32Array,
  vectors: Float32Array | Int8Array | Int32Array,
  dimension: number,
  k: number,
  metric: string,
) {
  const scores = new Float32Array((queries.length / dimension) * k).fill(-Infinity);
  const indices = new Int32Array(scores.length);
  const isInteger = vectors instanceof Int8Array;
  const isCosine = metric === 'cosine';
  const isHamming = metric === 'hamming';
  for (let query = 0, output = 0; query < queries.length; query += dimension, output += k) {
    let querySquareSum = 0;
    for (let i = 0; isCosine && i < dimension; i++) querySquareSum += queries[query + i] * queries[query + i];
    for (let offset = 0, row = 0; offset < vectors.length; offset += dimension, row++) {
      let score: number;
      if (isHamming) {
        let distance = 0;
        for (let i = 0; i < dimension; i++) {
          let bits = queries[query + i] ^ vectors[offset + i];
          bits = (bits - ((bits >>> 1) & 0x55555555)) | 0;
          bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
          distance = (distance + (Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24)) | 0;
        }
        score = -distance;
      } else if (isInteger) {
        let dot = 0;
        for (let i = 0; i < dimension; i++) dot = (dot + Math.imul(queries[query + i], vectors[offset + i])) | 0;
        score = dot;
      } else {
        let dot = 0;
        let squareSum = 0;
        for (let i = 0; i < dimension; i++) {
          const value = vectors[offset + i];
          dot += queries[query + i] * value;
          if (isCosine) squareSum += value * value;
        }
        score = isCosine ? dot / Math.sqrt(squareSum * querySquareSum) : dot;
      }
      let slot = output + k - 1;
      if (score <= scores[slot]) continue;
      for (; slot > output && scores[slot - 1] < score; slot--) {
        scores[slot] = scores[slot - 1];
        indices[slot] = indices[slot - 1];
      }
      scores[slot] = score;
      indices[slot] = row;
    }
  }
  return { scores: isHamming ? scores.map((score) => 0 - score) : scores, indices };
}
