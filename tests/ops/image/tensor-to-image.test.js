import { tensor, tensorToImage } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { expectSameResult, runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, NUMERIC_DTYPES, TILE_EDGES, VECTOR_EDGES } from '../../support/random.js';
import { createImage, createNoiseImage, drawImage } from './images.js';
import { createPixelGetter } from './reference.js';

const getLevels = (x, options) => [...tensorToImage(x, options).data].filter((_, i) => i % 4 === 0);

function computeReferenceLevels({ dtype, data }, { range, palette }) {
  const values = Array.from(data, Number);
  const finite = values.filter(Number.isFinite).sort((a, b) => a - b);
  const defaultRange = dtype.startsWith('float') || (dtype === 'bool' && !palette) ? [0, 1] : [0, 255];
  const [low, high] = range === 'minmax' ? [finite[0] ?? 0, finite.at(-1) ?? 0] : (range ?? defaultRange);
  return Uint8ClampedArray.from(values, (value) => ((value - low) / (high - low)) * 255);
}

function computeReferenceImage(x, width, height, options) {
  const { layout, channels, palette, alphaOf } = options;
  const levels = computeReferenceLevels(x, options);
  const area = width * height;
  const getImageLevel = alphaOf && createPixelGetter(alphaOf);
  const data = new Uint8ClampedArray(4 * area).map((_, index) => {
    const [i, c] = [index >> 2, index % 4];
    if (palette) return c < palette.shape[1] ? palette.data[levels[i] * palette.shape[1] + c] : 255;
    if (alphaOf) return c < 3 ? getImageLevel(i % width, Math.floor(i / width), c) : levels[i];
    if (c === 3) return 255;
    if (levels.length === area) return levels[i];
    const channel = channels === 'bgr' ? 2 - c : c;
    return levels[layout === 'NHWC' ? 3 * i + channel : channel * area + i];
  });
  return { data, width, height };
}

describe('tensorToImage', () => {
  test('returns the arguments of new ImageData', () => {
    const data = Uint8ClampedArray.of(255, 0, 51, 255, 0, 128, 255, 255);
    expectSameResult(tensorToImage([[[1, -1]], [[Number.NaN, 0.5]], [[0.2, 7]]]), { data, width: 2, height: 1 });
  });

  test.each([
    ['integers', tensor([[-1, 7, 300]], { dtype: 'int32' }), undefined, [0, 7, 255]],
    ['booleans', [[false, true]], undefined, [0, 255]],
    ['a descending range', [[0, 1, 5]], [5, 0], [255, 204, 0]],
    ['the finite values', [[2, Infinity, 3, Number.NaN, 7, -Infinity]], 'minmax', [0, 255, 51, 0, 255, 0]],
    ['a constant', [[4, 4]], 'minmax', [0, 0]],
    ['a range whose length overflows', [[-1.5e308, -0.9e308, 1.5e308]], 'minmax', [0, 51, 255]],
  ])('maps %s to levels', (_, x, range, expected) => expect(getLevels(x, { range })).toEqual(expected));

  test('rounds float32 values next to a tie as float64 arithmetic does', () => {
    for (const [low, high] of [
      [0, 1],
      [-1, 1],
      [0.1, 0.7],
      [1000, 1003],
    ]) {
      const data = new Float32Array(255 * 16).map((_, i) => low + (((i >> 4) + 0.5) / 255) * (high - low));
      const bits = new Int32Array(data.buffer);
      for (let i = 0; i < data.length; i++) bits[i] += bits[i] === 0 ? 0 : (i % 16) - 8;
      const x = { dtype: 'float32', shape: [255, 16], data };
      const options = { range: [low, high] };
      expect(getLevels(x, options)).toEqual([...computeReferenceLevels(x, options)]);
    }
  });

  test('accepts a palette of nested arrays', () => {
    const x = tensor([[1, 0]], { dtype: 'uint8' });
    expect([
      ...tensorToImage(x, {
        palette: [
          [1, 2, 3],
          [4, 5, 6],
        ],
      }).data,
    ]).toEqual([4, 5, 6, 255, 1, 2, 3, 255]);
  });

  test('looks up runs of one class', () => {
    checkProperty(20, (random) => {
      const runs = Array.from({ length: 9 }, () => Array(random.nextInt(1, 40)).fill(random.nextInt(0, 4)));
      const x = tensor([runs.flat()], { dtype: 'int32' });
      const palette = { data: createNoiseImage(5, 3, 1).data, shape: [5, 3] };
      expectSameResult(tensorToImage(x, { palette }), computeReferenceImage(x, x.shape[1], 1, { palette }));
    });
  });

  test('returns an empty image for an empty tensor', () => {
    const x = tensor([], { shape: [3, 0, 5] });
    expectSameResult(tensorToImage(x, { range: 'minmax' }), { data: new Uint8ClampedArray(0), width: 5, height: 0 });
  });

  test.each([
    ['vector', 200, VECTOR_EDGES.slice(1)],
    ['tile', 16, TILE_EDGES.slice(0, 3)],
  ])('equals the reference implementation across %s boundaries', (_, runCount, widths) => {
    checkProperty(runCount, (random) => {
      const [width, height] = [random.pickOne(widths), random.nextInt(1, 2)];
      const mode = random.pickOne(['gray', 'color', 'palette', 'alphaOf']);
      const layout = random.pickOne(['NCHW', 'NHWC']);
      const channelCount = mode === 'color' ? 3 : 1;
      const shape = layout === 'NCHW' ? [channelCount, height, width] : [height, width, channelCount];
      const dtype = random.pickOne(['float32', 'float32', 'int32', ...NUMERIC_DTYPES]);
      const x = random.tensor(dtype, random.pickOne([shape, [1, ...shape]]), { special: 0.01 });
      const paletteShape = [256, random.nextInt(3, 4)];
      const options = {
        layout,
        range: random.pickOne([undefined, 'minmax', [-50, 70.3], [90, -1]]),
        channels: random.pickOne(['rgb', 'bgr']),
        palette:
          mode === 'palette' ? { data: createNoiseImage(...paletteShape, 1).data, shape: paletteShape } : undefined,
        alphaOf: mode === 'alphaOf' ? drawImage(random, width, height) : undefined,
      };
      const actual = runOnEveryMemoryKind([x, options.palette, options.alphaOf], (input, palette, alphaOf, out) =>
        tensorToImage(input, { ...options, palette, alphaOf, out }),
      );
      expectSameResult(actual, computeReferenceImage(x, width, height, options));
    });
  });
});

describe('tensorToImage rejects', () => {
  const gray = tensor([[0, 2]], { dtype: 'int32' });
  const color = tensor([0, 0, 0, 0, 0, 0], { shape: [3, 1, 2] });
  const palette = tensor([1, 2, 3, 4, 5, 6], { dtype: 'uint8', shape: [2, 3] });
  const alphaOf = createImage(2, 1, [0, 0]);

  test.each([
    [[0, 1], {}, RangeError, /x must have shape .* received \[2\]/],
    [{ ...color, shape: [2, 1, 1, 3] }, { layout: 'NHWC' }, RangeError, /"NHWC", \[H, W, C\]/],
    [{ ...color, shape: [2, 1, 3] }, {}, RangeError, /layout "NCHW"/],
    [[['a']], {}, TypeError, /dtype/],
    [gray, { range: [1, 1] }, RangeError, /range .* \[1, 1\]/],
    [gray, { range: [0, Infinity] }, RangeError, /range .* Infinity/],
    [gray, { range: 'auto' }, RangeError, /range .* "auto"/],
    [gray, { range: 255 }, TypeError, /range/],
    [gray, { channels: 'gray' }, RangeError, /channels/],
    [gray, { palette }, RangeError, /palette must have a color for level 2/],
    [gray, { palette: { ...palette, shape: [3, 2] } }, RangeError, /palette must have shape/],
    [gray, { palette: [[0, 0, 256]] }, RangeError, /palette .* 256/],
    [gray, { palette: new Float32Array(3) }, TypeError, /palette/],
    [gray, { palette, alphaOf }, RangeError, /mutually exclusive/],
    [color, { palette }, RangeError, /1 channel with palette/],
    [color, { alphaOf }, RangeError, /1 channel with alphaOf/],
    [gray, { alphaOf: createImage(1, 2, [0, 0]) }, RangeError, /alphaOf .* 2 x 1, received 1 x 2/],
  ])('case %#, and does not modify out', (x, options, ErrorClass, pattern) => {
    const out = new Uint8ClampedArray(8);
    expectError(() => tensorToImage(x, { ...options, out }), ErrorClass, /^tensorToImage: /, pattern);
    expect(out.some(Boolean)).toBe(false);
  });
});
