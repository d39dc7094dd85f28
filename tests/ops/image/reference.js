// A scalar reference implementation of imageToTensor's pixels, which shares no code with the library.
const { abs, floor, fround, max, min, PI, round, sign, sin, trunc } = Math;
const ONE = 2 ** 22;

const clamp = (value, minValue, maxValue) => min(max(value, minValue), maxValue);
const roundHalfToEven = (value) => (value % 1 === 0.5 ? 2 * round(value / 2) : round(value));
const computeSinc = (x) => (x === 0 ? 1 : sin(PI * x) / (PI * x));

function evaluateCubic(x) {
  if (x < 1) return (1.5 * x - 2.5) * x * x + 1;
  return x < 2 ? (((x - 5) * x + 8) * x - 4) * -0.5 : 0;
}

const KERNELS = {
  'pillow-bilinear': { radius: 1, evaluate: (x) => max(1 - x, 0) },
  'pillow-bicubic': { radius: 2, evaluate: evaluateCubic },
  'pillow-lanczos': { radius: 3, evaluate: (x) => (x < 3 ? computeSinc(x) * computeSinc(x / 3) : 0) },
};

function computePillowTaps({ radius, evaluate }, inputSize, step, output) {
  const scale = max(step, 1);
  const center = (output + 0.5) * step;
  const end = min(trunc(center + radius * scale + 0.5), inputSize);
  const taps = [];
  let sum = 0;
  for (let index = max(trunc(center - radius * scale + 0.5), 0); index < end; index++) {
    const weight = evaluate(abs((index - center + 0.5) * (1 / scale)));
    taps.push({ index, weight });
    sum += weight;
  }
  return taps.map(({ index, weight }) => ({ index, weight: trunc((weight / sum) * ONE + sign(weight) / 2) }));
}

/** Resizes a plane along x with one of Pillow's filters, and transposes it. */
function resizeAndTranspose({ pixels, width, height }, newWidth, filter) {
  const result = new Uint8ClampedArray(newWidth * height);
  const step = width / newWidth;
  for (let x = 0, nearestPosition = step / 2; x < newWidth; x++, nearestPosition += step) {
    const taps = KERNELS[filter]
      ? computePillowTaps(KERNELS[filter], width, step, x)
      : [{ index: floor(nearestPosition), weight: ONE }];
    for (let y = 0; y < height; y++) {
      let sum = ONE / 2;
      for (const tap of taps) sum += pixels[y * width + tap.index] * tap.weight;
      result[x * height + y] = floor(sum / ONE);
    }
  }
  return { pixels: result, width: height, height: newWidth };
}

function computeOpenCvTaps(inputSize, outputSize, clampsPosition) {
  return Array.from({ length: outputSize }, (_, output) => {
    let position = fround((output + 0.5) * (1 / (outputSize / inputSize)) - 0.5);
    if (clampsPosition) position = clamp(position, 0, inputSize - 1);
    const fraction = fround(position - floor(position));
    return [fround(1 - fraction), fraction].map((weight, i) => ({
      index: clamp(floor(position) + i, 0, inputSize - 1),
      weight: roundHalfToEven(weight * 2048),
    }));
  });
}

function resizeLikeOpenCv(plane, width, height) {
  const columns = computeOpenCvTaps(plane.width, width, true);
  const rows = computeOpenCvTaps(plane.height, height, false);
  return new Uint8Array(width * height).map((_, i) => {
    const [left, right] = columns[i % width];
    let sum = 2;
    for (const { index, weight } of rows[floor(i / width)]) {
      const row = index * plane.width;
      const value = plane.pixels[row + left.index] * left.weight + plane.pixels[row + right.index] * right.weight;
      sum += ((value >> 4) * weight) >> 16;
    }
    return sum >> 2;
  });
}

function resizePlane(plane, width, height, filter) {
  if (filter === 'opencv-linear') return resizeLikeOpenCv(plane, width, height);
  const isVerticalFirst = plane.height > 100 * plane.width && height < plane.height;
  const input = isVerticalFirst
    ? resizeAndTranspose(resizeAndTranspose(plane, plane.width, filter), height, filter)
    : plane;
  return resizeAndTranspose(resizeAndTranspose(input, width, filter), height, filter).pixels;
}

/** Returns a function from x, y and a channel (0 to 3 for red, green, blue and alpha) to its level. */
export function createPixelGetter({ data, width, height, format = 'RGBA', ...image }) {
  const { channels = image.stride ? 4 : data.length / (width * height), stride = width * channels } = image;
  const byteIndices = [[0, 0, 0], [0, 0, 0, 1], [0, 1, 2], [...'RGBA'].map((name) => format.indexOf(name))][
    channels - 1
  ];
  return (x, y, channel) => (byteIndices[channel] >= 0 ? data[y * stride + x * channels + byteIndices[channel]] : 255);
}

function extractPlane(image, [x, y], background, channel) {
  const getLevel = createPixelGetter(image);
  const pixels = new Uint8Array(x.croppedSize * y.croppedSize).map((_, i) => {
    const column = x.cropBegin + (i % x.croppedSize);
    const row = y.cropBegin + floor(i / x.croppedSize);
    const alpha = background === 'none' ? 255 : getLevel(column, row, 3);
    const blend = (c) =>
      alpha === 255
        ? getLevel(column, row, c)
        : round((getLevel(column, row, c) * alpha + background[c] * (255 - alpha)) / 255);
    return channel === 'gray' ? (blend(0) * 19595 + blend(1) * 38470 + blend(2) * 7471 + 0x8000) >> 16 : blend(channel);
  });
  return { pixels, width: x.croppedSize, height: y.croppedSize };
}

/** Returns the resized `[width, height]`. */
function computeResizedSizes(cropped, { width, height, fit = 'stretch', shortestEdge, maxEdge, multipleOf }) {
  const scaleSizes = (sizes, target, reference, roundSize) =>
    sizes.map((size) => max(1, roundSize((size * target) / reference)));
  if (width && height && fit === 'stretch') return [width, height];
  if (width || height) {
    const isWidthExact = !height || (width && width * cropped[1] < height * cropped[0] === (fit === 'contain'));
    const roundSize = fit === 'cover' ? floor : round;
    return scaleSizes(cropped, isWidthExact ? width : height, cropped[isWidthExact ? 0 : 1], roundSize);
  }
  let sizes = shortestEdge ? scaleSizes(cropped, shortestEdge, min(...cropped), floor) : cropped;
  if (max(...sizes) > maxEdge) sizes = scaleSizes(sizes, maxEdge, max(...sizes), floor);
  return multipleOf ? sizes.map((size) => max(1, roundHalfToEven(size / multipleOf)) * multipleOf) : sizes;
}

function computeAxes(image, options) {
  const { crop = { ...image, x: 0, y: 0 }, position, centerCrop, padTo } = options;
  const axes = [
    ['x', 'width'],
    ['y', 'height'],
  ].map(([begin, size]) => {
    const [cropBegin, cropEnd] = [0, crop[size]].map((length) => clamp(round(crop[begin] + length), 0, image[size]));
    return { size, cropBegin, croppedSize: cropEnd - cropBegin };
  });
  const resizedSizes = computeResizedSizes([axes[0].croppedSize, axes[1].croppedSize], options);
  return axes.map(({ size, cropBegin, croppedSize }, i) => {
    const resizedSize = resizedSizes[i];
    const fittedSize = options[size] ?? resizedSize;
    const canvasSize = centerCrop?.[size] ?? fittedSize;
    const fitOffset = position === 'start' ? 0 : trunc((fittedSize - resizedSize) / 2);
    const offset = fitOffset - roundHalfToEven((fittedSize - canvasSize) / 2) + 0;
    return { cropBegin, croppedSize, resizedSize, canvasSize, offset, tensorSize: padTo?.[size] ?? canvasSize };
  });
}

/** The expected result with `dtype: 'uint8'`. */
export function computeReferencePixels(image, options) {
  const { background = [255, 255, 255], channels = 'rgb', filter = 'pillow-bilinear', padValue = 0 } = options;
  const [x, y] = computeAxes(image, options);
  const planes = { rgb: [0, 1, 2], bgr: [2, 1, 0], gray: ['gray'] }[channels].map((channel) =>
    resizePlane(extractPlane(image, [x, y], background, channel), x.resizedSize, y.resizedSize, filter),
  );
  const isPlanar = options.layout !== 'NHWC';
  const area = x.tensorSize * y.tensorSize;
  const data = new Uint8Array(area * planes.length);
  for (const [c, plane] of planes.entries()) {
    for (let i = 0; i < x.canvasSize * y.canvasSize; i++) {
      const column = (i % x.canvasSize) - x.offset;
      const row = floor(i / x.canvasSize) - y.offset;
      const isInside = column >= 0 && column < x.resizedSize && row >= 0 && row < y.resizedSize;
      const pixel = (row + y.offset) * x.tensorSize + column + x.offset;
      data[isPlanar ? c * area + pixel : pixel * planes.length + c] = isInside
        ? plane[row * x.resizedSize + column]
        : padValue;
    }
  }
  const [scaleX, scaleY] = [x.resizedSize / x.croppedSize, y.resizedSize / y.croppedSize];
  return {
    dtype: 'uint8',
    shape: isPlanar ? [1, planes.length, y.tensorSize, x.tensorSize] : [1, y.tensorSize, x.tensorSize, planes.length],
    data,
    transform: {
      scaleX,
      scaleY,
      offsetX: x.offset - x.cropBegin * scaleX,
      offsetY: y.offset - y.cropBegin * scaleY,
      imageWidth: image.width,
      imageHeight: image.height,
      tensorWidth: x.tensorSize,
      tensorHeight: y.tensorSize,
    },
  };
}
