// Reference implementations and fixtures that the maps tests share.
import { tensor } from 'tensorlane';

const { abs, floor, fround, max, min } = Math;

export const createFloats = (values, shape) => tensor(values, { shape, dtype: 'float32' });

/** A letterbox or a crop, with any scales. */
export function createTransform(random, imageWidth = random.nextInt(1, 40), imageHeight = random.nextInt(1, 30)) {
  return {
    scaleX: random.nextInt(1, 40) / imageWidth,
    scaleY: random.nextInt(1, 40) / imageHeight,
    offsetX: random.nextInt(-8, 8),
    offsetY: random.nextInt(-8, 8),
    imageWidth,
    imageHeight,
    tensorWidth: 32,
    tensorHeight: 24,
  };
}

export function createStretchTransform(imageWidth, imageHeight) {
  const sizes = { imageWidth, imageHeight, tensorWidth: imageWidth, tensorHeight: imageHeight };
  return { scaleX: 1, scaleY: 1, offsetX: 0, offsetY: 0, ...sizes };
}

const KERNELS = {
  bilinear: (x) => max(0, 1 - x),
  bicubic: (x) => (x <= 1 ? (1.25 * x - 2.25) * x * x + 1 : ((-0.75 * x + 3.75) * x - 6) * x + 3),
};

/** For each output, its `[index, weight]` pairs. `round` is the precision of PyTorch's positions. */
function computeTaps(inputSize, outputSize, { mode = 'bilinear', alignCorners }, axisTransform, round) {
  const clamp = (value) => min(max(value, 0), inputSize - 1);
  const computePosition = (i) => {
    if (axisTransform) {
      const [scale, offset, imageSize, tensorSize] = axisTransform;
      const position = (((((i + 0.5) * imageSize) / outputSize) * scale + offset) * inputSize) / tensorSize - 0.5;
      return mode === 'nearest' ? position + 0.5 : position;
    }
    if (alignCorners) return round(round((inputSize - 1) / max(outputSize - 1, 1)) * i);
    const scale = round(inputSize / outputSize);
    return mode === 'nearest' ? fround(scale * i) : round(round(scale * (i + 0.5)) - 0.5);
  };
  return Array.from({ length: outputSize }, (_, i) => {
    const position = computePosition(i);
    if (mode === 'nearest') return [[clamp(floor(position)), 1]];
    const indices = [-1, 0, 1, 2].map((offset) => floor(position) + offset);
    return indices
      .map((index) => [clamp(index), KERNELS[mode](abs(index - position))])
      .filter(([, weight]) => weight !== 0);
  });
}

/** `resize` in float64, of flat `values`. Taps of weight 0 are skipped. */
export function computeReferenceResize(values, { dtype, shape }, options) {
  const [inputHeight, inputWidth] = shape.slice(-2);
  const { transform: t, width = t.imageWidth, height = t.imageHeight } = options;
  const round = dtype === 'float64' ? Number : fround;
  const xTaps = computeTaps(inputWidth, width, options, t && [t.scaleX, t.offsetX, t.imageWidth, t.tensorWidth], round);
  const yTaps = computeTaps(
    inputHeight,
    height,
    options,
    t && [t.scaleY, t.offsetY, t.imageHeight, t.tensorHeight],
    round,
  );
  const resized = new Float64Array((values.length / inputHeight / inputWidth) * height * width);
  for (let offset = 0, plane = 0; offset < resized.length; plane++) {
    for (const rows of yTaps) {
      for (const [row, rowWeight] of rows) {
        const start = (plane * inputHeight + row) * inputWidth;
        for (let i = 0; i < width; i++) {
          for (const tap of xTaps[i]) resized[offset + i] += values[start + tap[0]] * tap[1] * rowWeight;
        }
      }
      offset += width;
    }
  }
  return { resized, width, height };
}
