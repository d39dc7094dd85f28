// Shapes and reference implementations for the ops that work along one axis. A line is a 1-D slice along that axis.
import { countElements, TILE_EDGES } from './random.js';
import { getValues } from './values.js';

const { floor } = Math;

/** The relative error allowed in a few operations of each float dtype. */
export const RELATIVE_TOLERANCES = { float16: 1e-3, float32: 5e-6, float64: 1e-12 };

/** Shapes whose axis 1 spans several tiles or blocks, in each layout. */
export const MULTI_TILE_SHAPES = [
  ...TILE_EDGES.slice(0, 3).map((length) => [1, length, 1]),
  [1700, 10, 1],
  [530, 33, 1],
  [1, 6, 4099],
  [1, 6000, 3],
];

/** Shapes whose lines along axis 1 are too long to be buffered whole. */
export const LONG_LINE_SHAPES = [
  [1, 263_000, 1],
  [1, 2100, 130],
];

/** A shape whose axis 1 has long rows, short rows, or narrow or wide columns. */
export function drawShape(random) {
  const [maxOuterCount, maxLength, maxInnerCount] = random.pickOne([
    [9, 70, 1],
    [40, 12, 1],
    [6, 300, 1],
    [9, 40, 4],
    [3, 12, 70],
  ]);
  return [random.nextInt(1, maxOuterCount), random.nextInt(1, maxLength), random.nextInt(1, maxInnerCount)];
}

/** Applies `mapLine`, which returns `resultLength` values, to each line of x. Returns the flat result. */
export function mapLines(x, axis, resultLength, mapLine) {
  const values = getValues(x);
  const length = x.shape[axis];
  const innerCount = countElements(x.shape.slice(axis + 1));
  const result = new Array((values.length / length) * resultLength);
  for (let line = 0; line < values.length / length; line++) {
    const getFlatIndex = (i, lineLength) =>
      (floor(line / innerCount) * lineLength + i) * innerCount + (line % innerCount);
    const elements = [];
    for (let i = 0; i < length; i++) elements.push(values[getFlatIndex(i, length)]);
    const mapped = mapLine(elements);
    for (let i = 0; i < resultLength; i++) result[getFlatIndex(i, resultLength)] = mapped[i];
  }
  return result;
}

export const computeSum = (values) => values.reduce((sum, value) => sum + value, 0);
