// Plain JavaScript implementations. Each exported function is self-contained, so that it can be recompiled.
import type { ImageTransform } from 'tensorlane';

export interface Pixels {
  data: Uint8Array | Uint8ClampedArray;
  width: number;
  height: number;
  channels: number;
}

/** `inverse` is the 3 × 3 map from the result to the image. The border is replicated. */
export function warpLinear(
  image: Pixels,
  inverse: Float64Array,
  width: number,
  height: number,
  result = new Uint8Array(width * height * image.channels),
): Uint8Array {
  const { data, channels } = image;
  const [a, b, c, d, e, f, g, h, i] = inverse;
  const [maxX, maxY, stride] = [image.width - 1, image.height - 1, image.width * channels];
  const isAffine = g === 0 && h === 0;
  for (let row = 0, index = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const reciprocal = isAffine ? 1 : 1 / (g * column + h * row + i);
      let x = (a * column + b * row + c) * reciprocal;
      let y = (d * column + e * row + f) * reciprocal;
      if (x < 0) x = 0;
      else if (x > maxX) x = maxX;
      if (y < 0) y = 0;
      else if (y > maxY) y = maxY;
      const xWeight = (x * 1024) & 1023;
      const yWeight = (y * 1024) & 1023;
      const right = x < maxX ? channels : 0;
      const below = y < maxY ? stride : 0;
      for (let p = (y | 0) * stride + (x | 0) * channels, end = p + channels; p < end; p++) {
        const upper = (data[p] << 10) + (data[p + right] - data[p]) * xWeight;
        const lower = (data[p + below] << 10) + (data[p + below + right] - data[p + below]) * xWeight;
        result[index++] = ((upper << 10) + (lower - upper) * yWeight + (1 << 19)) >> 20;
      }
    }
  }
  return result;
}

export function mapBoxes(boxes: Float32Array, transform: ImageTransform, result = new Float32Array(boxes.length)) {
  const { offsetX, offsetY, imageWidth, imageHeight } = transform;
  const [factorX, factorY] = [1 / transform.scaleX, 1 / transform.scaleY];
  for (let i = 0; i < boxes.length; i += 2) {
    let x = (boxes[i] - offsetX) * factorX;
    let y = (boxes[i + 1] - offsetY) * factorY;
    if (x < 0) x = 0;
    else if (x > imageWidth) x = imageWidth;
    if (y < 0) y = 0;
    else if (y > imageHeight) y = imageHeight;
    result[i] = x;
    result[i + 1] = y;
  }
  return result;
}

/** Applies the inverse of the 2 × 3 `matrix`. */
export function mapAffinePoints(
  points: Float32Array,
  pointSize: number,
  matrix: Float64Array,
  result = new Float32Array(points.length),
) {
  const determinant = matrix[0] * matrix[4] - matrix[1] * matrix[3];
  const a = matrix[4] / determinant;
  const b = -matrix[1] / determinant;
  const c = -matrix[3] / determinant;
  const d = matrix[0] / determinant;
  const offsetX = matrix[2];
  const offsetY = matrix[5];
  for (let i = 0; i < points.length; i += pointSize) {
    const x = points[i] - offsetX;
    const y = points[i + 1] - offsetY;
    result[i] = a * x + b * y;
    result[i + 1] = c * x + d * y;
    if (pointSize === 3) result[i + 2] = points[i + 2];
  }
  return result;
}

export function fitSimilarity(source: Float32Array, target: Float32Array, result = new Float64Array(6)) {
  let sumX = 0;
  let sumY = 0;
  let sumU = 0;
  let sumV = 0;
  let squares = 0;
  let dot = 0;
  let cross = 0;
  for (let i = 0; i < source.length; i += 2) {
    const x = source[i];
    const y = source[i + 1];
    const u = target[i];
    const v = target[i + 1];
    sumX += x;
    sumY += y;
    sumU += u;
    sumV += v;
    squares += x * x + y * y;
    dot += x * u + y * v;
    cross += x * v - y * u;
  }
  const count = source.length / 2;
  const variance = squares - (sumX * sumX + sumY * sumY) / count;
  const a = (dot - (sumX * sumU + sumY * sumV) / count) / variance;
  const b = (cross - (sumX * sumV - sumY * sumU) / count) / variance;
  result[0] = result[4] = a;
  result[1] = -b;
  result[2] = (sumU - a * sumX + b * sumY) / count;
  result[3] = b;
  result[5] = (sumV - b * sumX - a * sumY) / count;
  return result;
}

/** A rectangle whose `width` lies along the unit vector (`cos`, `sin`). */
export interface Rectangle {
  x: number;
  y: number;
  cos: number;
  sin: number;
  width: number;
  height: number;
}

/**
 * The minimum-area rectangles of the regions above 0.3, by scanline flood fill. It scores a region by its own pixels,
 * which is less work than scoring its rectangle.
 */
export function findTextRectangles(map: Float32Array, width: number, height: number): Rectangle[] {
  const isVisited = new Uint8Array(map.length);
  const minX = new Int32Array(height).fill(width);
  const maxX = new Int32Array(height).fill(-1);
  const rectangles: Rectangle[] = [];
  const stack: number[] = [];
  for (let seed = 0; seed < map.length; seed++) {
    if (map[seed] <= 0.3 || isVisited[seed]) continue;
    const top = (seed / width) | 0;
    let bottom = top;
    let sum = 0;
    let count = 0;
    for (stack.push(seed); stack.length > 0;) {
      let begin = stack.pop() as number;
      if (isVisited[begin]) continue;
      const y = (begin / width) | 0;
      const rowBegin = y * width;
      while (begin > rowBegin && map[begin - 1] > 0.3) begin--;
      let end = begin;
      for (; end < rowBegin + width && map[end] > 0.3; end++) {
        sum += map[end];
        isVisited[end] = 1;
      }
      count += end - begin;
      bottom = Math.max(bottom, y);
      minX[y] = Math.min(minX[y], begin - rowBegin);
      maxX[y] = Math.max(maxX[y], end - 1 - rowBegin);
      for (let shift = y > 0 ? -width : width; shift <= (y + 1 < height ? width : 0); shift += 2 * width) {
        const last = Math.min(end, rowBegin + width - 1) + shift;
        for (let i = Math.max(begin - 1, rowBegin) + shift; i <= last; i++) {
          if (isVisited[i] || map[i] <= 0.3) continue;
          stack.push(i);
          while (i < last && map[i + 1] > 0.3) i++;
        }
      }
    }
    if (bottom - top >= 3 && sum >= 0.6 * count) {
      // The hull's x and y alternate: down the right side, then up the left.
      const hull: number[] = [];
      const rowCount = bottom - top + 1;
      for (let step = 0; step <= 2 * rowCount; step++) {
        const y = step < rowCount ? top + step : Math.max(top, bottom + rowCount - step);
        const x = step < rowCount || step === 2 * rowCount ? maxX[y] : minX[y];
        let n = hull.length;
        while (
          n >= 4 &&
          (hull[n - 2] - hull[n - 4]) * (y - hull[n - 1]) <= (hull[n - 1] - hull[n - 3]) * (x - hull[n - 2])
        ) {
          hull.pop();
          hull.pop();
          n -= 2;
        }
        hull.push(x, y);
      }
      let best: Rectangle | undefined;
      for (let i = 0; i + 2 < hull.length; i += 2) {
        const [dx, dy] = [hull[i + 2] - hull[i], hull[i + 3] - hull[i + 1]];
        const length = Math.sqrt(dx * dx + dy * dy);
        const [cos, sin] = [dx / length, dy / length];
        let [minU, maxU, minV, maxV] = [Infinity, -Infinity, Infinity, -Infinity];
        for (let j = 0; j < hull.length; j += 2) {
          const u = hull[j] * cos + hull[j + 1] * sin;
          const v = hull[j + 1] * cos - hull[j] * sin;
          if (u < minU) minU = u;
          if (u > maxU) maxU = u;
          if (v < minV) minV = v;
          if (v > maxV) maxV = v;
        }
        if (best && !((maxU - minU) * (maxV - minV) < best.width * best.height)) continue;
        const [u, v] = [(minU + maxU) / 2, (minV + maxV) / 2];
        best = { x: u * cos - v * sin, y: u * sin + v * cos, cos, sin, width: maxU - minU, height: maxV - minV };
      }
      if (best && Math.min(best.width, best.height) >= 3) rectangles.push(best);
    }
    for (let y = top; y <= bottom; y++) {
      minX[y] = width;
      maxX[y] = -1;
    }
  }
  return rectangles;
}

/** Grows the rectangles, and sorts them by y on a page whose slope is known, which tensorlane has to estimate. */
export function createSortedQuads(rectangles: Rectangle[], slope: number): Float32Array {
  const getLineIndex = ({ x, y }: Rectangle): number => Math.round((y - slope * x) / 16);
  rectangles.sort((a, b) => getLineIndex(a) - getLineIndex(b) || a.x - b.x);
  const quads = new Float32Array(8 * rectangles.length);
  let index = 0;
  for (let { x, y, cos, sin, width, height } of rectangles) {
    if (Math.abs(sin) > Math.abs(cos)) [cos, sin, width, height] = [sin, -cos, height, width];
    if (cos < 0) [cos, sin] = [-cos, -sin];
    const margin = (0.75 * width * height) / (width + height);
    for (let corner = 0; corner < 4; corner++) {
      const u = (corner % 3 === 0 ? -1 : 1) * (width / 2 + margin);
      const v = (corner < 2 ? -1 : 1) * (height / 2 + margin);
      quads[index++] = x + u * cos - v * sin;
      quads[index++] = y + u * sin + v * cos;
    }
  }
  return quads;
}

/** From RGBA to normalized BGR planes of `paddedWidth` columns. `table` has 256 values for each plane. */
export function normalizePixels(
  rgba: Uint8Array,
  width: number,
  paddedWidth: number,
  table: Float32Array,
  out?: Float32Array,
) {
  const height = rgba.length / (4 * width);
  const planeLength = height * paddedWidth;
  const result = out ?? new Float32Array(3 * planeLength);
  for (let y = 0, p = 0; y < height; y++) {
    for (let i = y * paddedWidth, end = i + width; i < end; i++, p += 4) {
      result[i] = table[rgba[p + 2]];
      result[i + planeLength] = table[256 + rgba[p + 1]];
      result[i + 2 * planeLength] = table[512 + rgba[p]];
    }
  }
  return result;
}

/** Greedy CTC decoding, with the blank at index 0. */
export function decodeGreedily(probabilities: Float32Array, vocabulary: string[]): string {
  const classCount = vocabulary.length;
  let text = '';
  for (let offset = 0, previous = 0; offset < probabilities.length; offset += classCount) {
    let best = 0;
    let bestProbability = probabilities[offset];
    for (let i = 1; i < classCount; i++) {
      if (probabilities[offset + i] > bestProbability) {
        best = i;
        bestProbability = probabilities[offset + i];
      }
    }
    if (best !== previous) text += vocabulary[best];
    previous = best;
  }
  return text;
}
