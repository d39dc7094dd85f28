// Reference implementations in float64, written for clarity.

/** `matrix` is nested, [2, 3] or [3, 3]. */
export function applyMatrix(matrix, [x, y]) {
  const [u, v, w = 1] = matrix.map((row) => row[0] * x + row[1] * y + row[2]);
  return [u / w, v / w];
}

/** The adjugate, which is the inverse up to a factor. */
export function invertMatrix([first, second, third = [0, 0, 1]]) {
  const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
  const columns = [cross(second, third), cross(third, first), cross(first, second)];
  return [0, 1, 2].map((row) => columns.map((column) => column[row]));
}

function computeWeight(filter, distance) {
  if (filter === 'linear') return Math.max(0, 1 - distance);
  if (distance <= 1) return (1.25 * distance - 2.25) * distance * distance + 1;
  return distance < 2 ? -0.75 * (((distance - 5) * distance + 8) * distance - 4) : 0;
}

/** A function from the column and row of a result pixel to its unrounded channels. */
export function createWarpSampler(image, { matrix, filter = 'linear', border = 'constant', padValue = 0 }) {
  const { data, width, height, format = '', channels = 4, stride = width * channels } = image;
  const clamp = (value, max) => Math.min(Math.max(value, 0), max);
  const getValue = (x, y, channel) => {
    const isAlpha = channels % 2 === 0 && channel === channels - 1;
    if (isAlpha && format.endsWith('X')) return 255;
    if (border === 'constant' && (x < 0 || x >= width || y < 0 || y >= height)) return isAlpha ? 255 : padValue;
    const byte = format.startsWith('BGR') && !isAlpha ? 2 - channel : channel;
    return data[clamp(y, height - 1) * stride + clamp(x, width - 1) * channels + byte];
  };
  const inverse = invertMatrix(matrix);
  const { abs, floor } = Math;
  return (column, row) => {
    const [x, y] = applyMatrix(inverse, [column, row]);
    const sums = new Array(channels).fill(0);
    for (let tap = 0; tap < 16; tap++) {
      const tapX = floor(x) - 1 + (tap % 4);
      const tapY = floor(y) - 1 + (tap >> 2);
      const weight = computeWeight(filter, abs(tapX - x)) * computeWeight(filter, abs(tapY - y));
      for (let channel = 0; channel < channels; channel++) sums[channel] += weight * getValue(tapX, tapY, channel);
    }
    return sums.map((sum) => clamp(sum, 255));
  };
}

/** The 8-connected regions above `threshold`, each as a list of [x, y]. */
export function findRegions({ data, shape: [height, width] }, threshold) {
  const isPending = Array.from(data, (value) => value > threshold);
  const regions = [];
  for (let start = 0; start < data.length; start++) {
    if (!isPending[start]) continue;
    isPending[start] = false;
    const region = [[start % width, Math.floor(start / width)]];
    for (const [centerX, centerY] of region) {
      for (let y = Math.max(centerY - 1, 0); y < Math.min(centerY + 2, height); y++) {
        for (let x = Math.max(centerX - 1, 0); x < Math.min(centerX + 2, width); x++) {
          if (isPending[y * width + x]) region.push([x, y]);
          isPending[y * width + x] = false;
        }
      }
    }
    regions.push(region);
  }
  return regions;
}

/** The area and short side of the minimum-area rectangle: the least rotated one, of those with a side on a hull edge. */
export function measureMinAreaRectangle(points) {
  const { abs, hypot, max, min } = Math;
  let best = { area: Infinity, shortSide: 0, alignment: 0 };
  // Gift wrapping from the first point, which is on the hull because it is first in raster order.
  let start = points[0];
  do {
    const [x0, y0] = start;
    const end = points.reduce((a, b) => {
      const turn = (a[0] - x0) * (b[1] - y0) - (a[1] - y0) * (b[0] - x0);
      return turn < 0 || (turn === 0 && hypot(b[0] - x0, b[1] - y0) > hypot(a[0] - x0, a[1] - y0)) ? b : a;
    });
    const [dx, dy] = [end[0] - x0, end[1] - y0];
    const getExtent = (values) => max(...values) - min(...values);
    const along = getExtent(points.map(([x, y]) => x * dx + y * dy));
    const across = getExtent(points.map(([x, y]) => y * dx - x * dy));
    const area = (along * across) / (dx * dx + dy * dy);
    const length = Math.sqrt(dx * dx + dy * dy);
    const alignment = max(abs(dx), abs(dy)) / length;
    if (area < best.area || (area === best.area && alignment > best.alignment))
      best = { area, shortSide: min(along, across) / length, alignment };
    start = end;
  } while (start !== points[0]);
  return best;
}

/** Asserts that two nested lists of numbers have the same length and differ by at most `tolerance`. */
export function expectNear(actual, expected, tolerance) {
  const [actualValues, expectedValues] = [actual, expected].map((values) => Array.from(values).flat(Infinity));
  expect(actualValues.length).toBe(expectedValues.length);
  const index = actualValues.findIndex((value, i) => !(Math.abs(value - expectedValues[i]) <= tolerance));
  if (index >= 0) expect({ index, value: actualValues[index] }).toEqual({ index, value: expectedValues[index] });
}
