// The plain JavaScript baselines. Each loop is specialized for its case, and validates nothing.
import type { Tensor } from 'tensorlane';

export function poolMax2x2(x: Tensor<'float32'>) {
  const { data, shape } = x;
  const width = shape[3];
  const y = new Float32Array(data.length / 4);
  for (let row = 0, outputIndex = 0; row < data.length; row += 2 * width) {
    for (let i = row, end = row + width; i < end; i += 2) {
      // Branchless, because random data would mispredict branches, including those in Math.max.
      const top = i + +(data[i + 1] > data[i]);
      const bottom = i + width + +(data[i + width + 1] > data[i + width]);
      y[outputIndex++] = data[top + (bottom - top) * +(data[bottom] > data[top])];
    }
  }
  return y;
}

export function quantizeToUint8(x: Tensor<'float32'>) {
  const { data } = x;
  const y = new Uint8ClampedArray(data.length);
  for (let i = 0; i < data.length; i++) y[i] = data[i] * 32 + 128;
  return y;
}

export function decodeGreedy(x: Tensor<'float32'>) {
  const { data, shape } = x;
  const [, frameCount, classCount] = shape;
  const y = new Int32Array(frameCount).fill(-1);
  for (let frame = 0, count = 0; frame < frameCount; frame++) {
    const start = frame * classCount;
    let maxIndex = start;
    let maxValue = data[start];
    for (let i = start + 1, end = start + classCount; i < end; i++) {
      if (data[i] > maxValue) {
        maxValue = data[i];
        maxIndex = i;
      }
    }
    if (maxIndex > start) y[count++] = maxIndex - start;
  }
  return y;
}

export function computeSoftmax(x: Tensor<'float32'>) {
  const { data, shape } = x;
  const y = new Float32Array(data.length);
  for (let start = 0, end = shape[1]; start < data.length; start = end, end += shape[1]) {
    let maxValue = data[start];
    for (let i = start; i < end; i++) if (data[i] > maxValue) maxValue = data[i];
    let sum = 0;
    for (let i = start; i < end; i++) {
      y[i] = Math.exp(data[i] - maxValue);
      sum += y[i];
    }
    for (let i = start, factor = 1 / sum; i < end; i++) y[i] *= factor;
  }
  return y;
}
