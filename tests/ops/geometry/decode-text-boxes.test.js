import { cast, decodeTextBoxes, toArray } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, FLOAT_DTYPES } from '../../support/random.js';
import { expectNear, findRegions, measureMinAreaRectangle } from './reference.js';

function createMap(width, height, getValue = () => 0) {
  const data = new Float32Array(width * height).map((_, i) => getValue(i % width, (i / width) | 0));
  return { data, shape: [height, width] };
}

/** Draws a rectangle with rounded corners, rotated clockwise about its center. */
function drawBox(map, { x: centerX, y: centerY, width, height, angle = 0, radius = 0, value = 0.875 }) {
  const { abs, ceil, floor, hypot, max, min } = Math;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const [mapHeight, mapWidth] = map.shape;
  const extentX = (width * abs(cos) + height * abs(sin)) / 2;
  const extentY = (width * abs(sin) + height * abs(cos)) / 2;
  for (let y = max(0, floor(centerY - extentY)); y <= min(mapHeight - 1, ceil(centerY + extentY)); y++) {
    for (let x = max(0, floor(centerX - extentX)); x <= min(mapWidth - 1, ceil(centerX + extentX)); x++) {
      const along = abs((x - centerX) * cos + (y - centerY) * sin) - width / 2 + radius;
      const across = abs((y - centerY) * cos - (x - centerX) * sin) - height / 2 + radius;
      if (hypot(max(along, 0), max(across, 0)) <= radius) map.data[y * mapWidth + x] = value;
    }
  }
  return map;
}

const BOX = { x: 25, y: 15, width: 30, height: 10 };
const getDistance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const countBoxes = (map, options) => decodeTextBoxes(map, options).scores.shape[0];

test('grows the rectangle through the pixel centers by area · unclipRatio / perimeter', () => {
  const map = drawBox(createMap(60, 30), BOX);
  const { quads, scores } = decodeTextBoxes({ data: map.data, shape: [1, 1, 30, 60] });
  expect([...quads.data]).toEqual([4.375, 4.375, 45.625, 4.375, 45.625, 25.625, 4.375, 25.625]);
  expect([quads.shape, toArray(scores)]).toEqual([[1, 4, 2], [0.875]]);
  expect([...decodeTextBoxes(map, { unclipRatio: 4 }).quads.data]).toEqual([0, 0, 55, 0, 55, 30, 0, 30]);
});

test('scales corners to the tensor, maps them through transform and clips them to the image', () => {
  const sizes = { imageWidth: 150, imageHeight: 400, tensorWidth: 120, tensorHeight: 120 };
  const transform = { scaleX: 0.5, scaleY: 0.25, offsetX: 0, offsetY: 10, ...sizes };
  const { quads } = decodeTextBoxes(drawBox(createMap(60, 30), BOX), { unclipRatio: 0, transform });
  expect([...quads.data]).toEqual([40, 120, 150, 120, 150, 280, 40, 280]);
});

test('drops thin and low-scoring regions, at the stated boundaries', () => {
  const createBar = (rowCount, value) => createMap(12, 8, (_, y) => (y < rowCount ? value : 0));
  expect([3, 4].map((rowCount) => countBoxes(createBar(rowCount, 1)))).toEqual([0, 1]);
  expect([0.5, 0.501].map((boxThreshold) => countBoxes(createBar(4, 0.5), { boxThreshold }))).toEqual([1, 0]);
  expect([0.299, 0.3].map((threshold) => countBoxes(createBar(4, 0.3), { threshold, boxThreshold: 0 }))).toEqual([
    1, 0,
  ]);
});

test('scores the whole rectangle, in which NaN counts as 0', () => {
  const map = createMap(4, 4, (x, y) => (x % 3 === 0 || y % 3 === 0 ? 1 : x === 1 ? Number.NaN : 0.25));
  expect(toArray(decodeTextBoxes(map).scores)).toEqual([12.5 / 16]);
});

test('finds the regions and minimum-area rectangles of the reference', () => {
  checkProperty(60, (random) => {
    const [width, height] = [random.pickOne([1, 7, 31, 32, 33, 65, 190]), random.pickOne([1, 9, 40, 90])];
    const density = random.pickOne([0, 0.2, 0.35]);
    // A margin keeps the rectangles from being clipped.
    const margin = 60;
    const content = createMap(width, height, () => (random.nextFloat() < density ? 1 : 0));
    for (let i = random.nextInt(0, 3); i > 0; i--) {
      const [x, y, angle] = [width, height, 7].map((limit) => limit * random.nextFloat());
      drawBox(content, { x, y, angle, width: random.nextInt(4, 40), height: random.nextInt(4, 12), radius: 2 });
    }
    const map = createMap(width + 2 * margin, height + 2 * margin);
    for (let y = 0; y < height; y++)
      map.data.set(content.data.subarray(y * width, (y + 1) * width), (y + margin) * map.shape[1] + margin);

    const dtype = random.pickOne(FLOAT_DTYPES);
    const decode = (input) => decodeTextBoxes(input, { boxThreshold: 0, unclipRatio: 0 });
    const { quads } = runOnEveryMemoryKind([cast(map, { dtype })], decode, { takesOut: false });
    expect(quads.dtype).toBe(dtype === 'float64' ? 'float64' : 'float32');
    const areas = toArray(quads).map((quad) => getDistance(quad[0], quad[1]) * getDistance(quad[1], quad[2]));
    const expectedAreas = findRegions(content, 0.3)
      .map(measureMinAreaRectangle)
      .filter(({ shortSide }) => shortSide >= 3)
      .map(({ area }) => area);
    const compare = (a, b) => a - b;
    expectNear(areas.sort(compare), expectedAreas.sort(compare), 0.01);
    expect(decode(content).scores.shape).toEqual([expectedAreas.length]);
    for (const [topLeft, topRight, bottomRight, bottomLeft] of toArray(quads)) {
      expect(Math.max(topLeft[0], bottomLeft[0])).toBeLessThanOrEqual(Math.min(topRight[0], bottomRight[0]) + 1e-4);
      expect(topLeft[1] < bottomLeft[1] && topRight[1] < bottomRight[1]).toBe(true);
    }
  });
});

describe('reading order', () => {
  const getCenters = (map) =>
    toArray(decodeTextBoxes(map, { unclipRatio: 0 }).quads).map(([a, , c]) => [(a[0] + c[0]) / 2, (a[1] + c[1]) / 2]);
  const createRows = (rowCount, createRow) => Array.from({ length: rowCount }, (_, row) => createRow(row)).flat();
  /** Each returns boxes in reading order, with `x` at their left edges, on a page of 520 × 440. */
  const LAYOUTS = {
    paragraph: (random) => createRows(20, (row) => ({ x: 0, y: 16 * row, width: random.nextInt(20, 500), height: 9 })),
    words: (random) =>
      createRows(12, (row) => createRows(6, (i) => ({ x: 85 * i, y: 24 * row, width: random.nextInt(16, 75) }))),
    receipt: (random) =>
      createRows(random.nextInt(4, 18), (row) => [
        { x: 0, y: 22 * row, width: random.nextInt(24, 70) },
        { x: 470, y: 22 * row, width: 34 },
      ]),
    columns: (random) =>
      createRows(18, (row) => [0, 180, 360].map((x) => ({ x, y: 20 * row, width: random.nextInt(60, 160) }))),
    digits: () => createRows(6, (row) => createRows(7, (i) => ({ x: 60 * i, y: 36 * row, width: 12, height: 12 }))),
    'mixed sizes': () => [
      { x: 0, y: 30, width: 70, height: 70 },
      ...createRows(3, (row) => ({ x: 100, y: 6 + 24 * row, width: 300 })),
      { x: 0, y: 126, width: 80 },
      { x: 300, y: 120, width: 150, height: 26 },
      { x: 0, y: 160, width: 200 },
    ],
  };

  test.each(Object.keys(LAYOUTS))('%s, rotated by up to 15 degrees', (name) => {
    checkProperty(15, (random) => {
      const angle = (random.pickOne([15, -15, random.nextInt(-150, 150) / 10]) * Math.PI) / 180;
      const map = { data: new Float32Array(680 * 640), shape: [640, 680] };
      const centers = LAYOUTS[name](random).map(({ x: left, y: top, width, height = 10 }) => {
        const [u, v] = [left + width / 2 - 260, top - 220 + 2 * random.nextFloat() - 1];
        const [x, y] = [
          340 + u * Math.cos(angle) - v * Math.sin(angle),
          320 + u * Math.sin(angle) + v * Math.cos(angle),
        ];
        drawBox(map, { x, y, width, height, angle: angle + (random.nextFloat() - 0.5) / width, radius: 3 });
        return [x, y];
      });
      expectNear(getCenters(map), centers, 2);
    });
  });

  test.each([-0.0005, 0.0005])(
    'follows lines that converge in perspective, with a slope gradient of %d',
    (gradient) => {
      const map = createMap(560, 420);
      const expectedCenters = LAYOUTS.receipt({ nextInt: (_, max) => max - 3 }).map(({ x: left, y: top, width }) => {
        const slope = gradient * (top - 150);
        const x = 20 + left + width / 2;
        const y = 50 + top + slope * (x - 280);
        drawBox(map, { x, y, width, height: 9, angle: Math.atan(slope), radius: 3 });
        return [x, y];
      });
      expectNear(getCenters(map), expectedCenters, 2);
    },
  );

  test('does not rotate an upright page to align two unrelated boxes', () => {
    const map = drawBox(createMap(600, 60), { x: 560, y: 15, width: 40, height: 10 });
    drawBox(map, { x: 30, y: 33, width: 40, height: 10 });
    expect(toArray(decodeTextBoxes(map).quads).map((quad) => quad[0][0] > 300)).toEqual([true, false]);
  });
});

test('scores nested regions, whose rectangles overlap', () => {
  const getRing = (x, y) => Math.max(Math.abs(x - 100), Math.abs(y - 100));
  const map = createMap(201, 201, (x, y) => 1 - (getRing(x, y) % 2));
  const scores = [...decodeTextBoxes(map, { boxThreshold: 0 }).scores.data].sort();
  // The rings of radius 0, 2, … 2k have 1 + 8k(k + 1) pixels.
  const expected = Array.from({ length: 50 }, (_, i) => (1 + 8 * (i + 1) * (i + 2)) / (4 * (i + 1) + 1) ** 2);
  expectNear(scores, expected.sort(), 1e-6);
});

test('has no limit on the number or size of regions', () => {
  expect(countBoxes(createMap(400, 400, (x, y) => (x % 5 < 4 && y % 5 < 4 ? 1 : 0)))).toBe(6400);
  expect(
    countBoxes(
      createMap(400, 400, (x, y) => (x + y) % 2),
      { boxThreshold: 0.4 },
    ),
  ).toBe(1);
});

test.each([[[0, 5]], [[2 ** 31 - 1, 0]], [[1, 1, 8, 8]]])('returns no boxes for a blank map of shape %j', (shape) => {
  const { quads, scores } = decodeTextBoxes({ data: new Float32Array(shape.at(-1) * shape.at(-2)), shape });
  expect([quads.shape, scores.shape]).toEqual([[0, 4, 2], [0]]);
});

test.each([
  [[2, 1, 2, 2], {}, /shape \[1, 1, H, W\] or \[H, W\], received \[2, 1, 2, 2\]/],
  [[8], {}, /received \[8\]/],
  [[2, 4], { threshold: Number.NaN }, /threshold must not be NaN/],
  [[2, 4], { boxThreshold: Number.NaN }, /boxThreshold must not be NaN/],
  [[2, 4], { unclipRatio: -1 }, /unclipRatio must be finite and at least 0, received -1/],
])('rejects shape %j with %j', (shape, options, message) => {
  expectError(() => decodeTextBoxes({ data: new Float32Array(8), shape }, options), RangeError, message);
});
