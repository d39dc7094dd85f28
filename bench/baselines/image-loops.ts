// The image ops in plain JavaScript. Each function is self-contained, so that a case can compile its own copy.
import type { TypedArray } from 'tensorlane';

export type Pixels = Uint8Array | Uint8ClampedArray;

export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** The mapping from a resized image to the tensor. */
export interface TensorSpec {
  width: number;
  height: number;
  /** The resized image in tensor coordinates. It may extend past the tensor. */
  content: Rectangle;
  padValue: number;
  isPlanar: boolean;
  /** For each tensor channel, its byte in a pixel and the value of each level. */
  channels: { byteIndex: number; table: TypedArray }[];
}

export function normalizePixels(pixels: Pixels, pixelBytes: number, spec: TensorSpec, out?: TypedArray): TypedArray {
  const { width, height, content, padValue, isPlanar, channels } = spec;
  const area = width * height;
  const tables = channels.map(({ table }) => table as Float32Array);
  const result =
    (out as Float32Array | undefined) ?? new (tables[0].constructor as Float32ArrayConstructor)(area * tables.length);
  if (content.width < width || content.height < height) {
    if (isPlanar) for (const [c, table] of tables.entries()) result.fill(table[padValue], c * area, (c + 1) * area);
    else for (let i = 0; i < result.length; i++) result[i] = tables[i % tables.length][padValue];
  }
  const [left, top] = [Math.max(content.x, 0), Math.max(content.y, 0)];
  const [columnCount, rowCount] = [Math.min(content.width, width), Math.min(content.height, height)];
  const [pixelStride, channelStride] = isPlanar ? [1, area] : [channels.length, 1];
  const [table0, table1, table2] = tables;
  const [byte0, byte1, byte2] = channels.map(({ byteIndex }) => byteIndex);
  for (let y = top; y < top + rowCount; y++) {
    let source = ((y - content.y) * content.width + left - content.x) * pixelBytes;
    let destination = (y * width + left) * pixelStride;
    const end = source + columnCount * pixelBytes;
    if (channels.length === 1) {
      for (; source < end; source += pixelBytes) result[destination++] = table0[pixels[source]];
      continue;
    }
    for (; source < end; source += pixelBytes, destination += pixelStride) {
      result[destination] = table0[pixels[source + byte0]];
      result[destination + channelStride] = table1[pixels[source + byte1]];
      result[destination + 2 * channelStride] = table2[pixels[source + byte2]];
    }
  }
  return result as TypedArray;
}

export function convertToGray(pixels: Pixels, pixelBytes: number, output: Pixels): Pixels {
  for (let i = 0, source = 0; i < output.length; i++, source += pixelBytes)
    output[i] = (pixels[source] * 19595 + pixels[source + 1] * 38470 + pixels[source + 2] * 7471 + 0x8000) >> 16;
  return output;
}

export function blendOverWhite(rgba: Pixels, output: Pixels): Pixels {
  for (let i = 0; i < output.length; i += 4) {
    const alpha = rgba[i + 3];
    const background = 255 * (255 - alpha) + 128;
    output[i] = ((rgba[i] * alpha + background) * 257) >> 16;
    output[i + 1] = ((rgba[i + 1] * alpha + background) * 257) >> 16;
    output[i + 2] = ((rgba[i + 2] * alpha + background) * 257) >> 16;
  }
  return output;
}

export interface ResizeSpec {
  pixelBytes: number;
  inputStride: number;
  crop: Rectangle;
  width: number;
  height: number;
}

/** Resizes the color channels of a crop into a buffer that it reuses. Its tables are computed once, untimed. */
export type Resizer = (pixels: Pixels) => Pixels;

export function createNearestResizer({ pixelBytes, inputStride, crop, width, height }: ResizeSpec): Resizer {
  const output = new Uint8Array(width * height * pixelBytes);
  const offsets = new Int32Array(width).map(
    (_, x) => (crop.x + Math.floor(((x + 0.5) * crop.width) / width)) * pixelBytes,
  );
  return (pixels) => {
    for (let y = 0, destination = 0; y < height; y++) {
      const row = (crop.y + Math.floor(((y + 0.5) * crop.height) / height)) * inputStride;
      for (let x = 0; x < width; x++, destination += pixelBytes) {
        const source = row + offsets[x];
        output[destination] = pixels[source];
        if (pixelBytes === 1) continue;
        output[destination + 1] = pixels[source + 1];
        output[destination + 2] = pixels[source + 2];
      }
    }
    return output;
  };
}

export function createLinearResizer({ pixelBytes, inputStride, crop, width, height }: ResizeSpec): Resizer {
  const output = new Uint8Array(width * height * pixelBytes);
  const channelCount = Math.min(pixelBytes, 3);
  const computePositions = (inputSize: number, outputSize: number) =>
    new Int32Array(outputSize).map((_, i) =>
      Math.min(Math.round(Math.max(((i + 0.5) * inputSize) / outputSize - 0.5, 0) * 2048), (inputSize - 1) * 2048 - 1),
    );
  const [columns, rows] = [computePositions(crop.width, width), computePositions(crop.height, height)];
  return (pixels) => {
    for (let y = 0, destination = 0; y < height; y++) {
      const row = (crop.y + (rows[y] >> 11)) * inputStride + crop.x * pixelBytes;
      const fractionY = rows[y] & 2047;
      for (let x = 0; x < width; x++, destination += pixelBytes) {
        const fractionX = columns[x] & 2047;
        for (let c = 0, i = row + (columns[x] >> 11) * pixelBytes; c < channelCount; c++, i++) {
          const j = i + inputStride;
          const top = (pixels[i] << 11) + Math.imul(pixels[i + pixelBytes] - pixels[i], fractionX);
          const bottom = (pixels[j] << 11) + Math.imul(pixels[j + pixelBytes] - pixels[j], fractionX);
          output[destination + c] = ((top << 11) + Math.imul(bottom - top, fractionY) + (1 << 21)) >> 22;
        }
      }
    }
    return output;
  };
}

/** Pillow's two passes. `radius` is 1 for its bilinear filter, 2 for bicubic and 3 for Lanczos. */
export function createConvolutionResizer(spec: ResizeSpec, radius: number): Resizer {
  const { pixelBytes, inputStride, crop, width, height } = spec;
  const sinc = (x: number) => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));
  const evaluateKernel = [
    (x: number) => 1 - x,
    (x: number) => (x < 1 ? (1.5 * x - 2.5) * x * x + 1 : (((x - 5) * x + 8) * x - 4) * -0.5),
    (x: number) => sinc(x) * sinc(x / 3),
  ][radius - 1];
  const computeWindows = (inputSize: number, outputSize: number) => {
    const scale = Math.max(inputSize / outputSize, 1);
    return Array.from({ length: outputSize }, (_, i) => {
      const center = ((i + 0.5) * inputSize) / outputSize;
      const begin = Math.trunc(Math.max(center - radius * scale + 0.5, 0)) | 0;
      const length = Math.trunc(Math.min(center + radius * scale + 0.5, inputSize)) - begin;
      const values = Array.from({ length }, (_, k) => evaluateKernel(Math.abs(begin + k - center + 0.5) / scale));
      const sum = values.reduce((a, b) => a + b);
      return { begin, weights: Int32Array.from(values, (value) => Math.round((value / sum) * 2 ** 22)) };
    });
  };
  const convolve = (input: Pixels, start: number, stride: number, weights: Int32Array, output: Pixels, i: number) => {
    let red = 1 << 21;
    let green = red;
    let blue = red;
    if (pixelBytes === 1) {
      for (let k = 0, j = start; k < weights.length; k++, j += stride)
        red = (red + Math.imul(input[j], weights[k])) | 0;
    } else {
      for (let k = 0, j = start; k < weights.length; k++, j += stride) {
        red = (red + Math.imul(input[j], weights[k])) | 0;
        green = (green + Math.imul(input[j + 1], weights[k])) | 0;
        blue = (blue + Math.imul(input[j + 2], weights[k])) | 0;
      }
      output[i + 1] = green >> 22;
      output[i + 2] = blue >> 22;
    }
    output[i] = red >> 22;
  };
  const [columns, rows] = [computeWindows(crop.width, width), computeWindows(crop.height, height)];
  const stride = width * pixelBytes;
  const [intermediate, output] = [crop.height, height].map((rowCount) => new Uint8ClampedArray(rowCount * stride));
  return (pixels) => {
    for (let y = 0, i = 0; y < crop.height; y++) {
      const row = (crop.y + y) * inputStride + crop.x * pixelBytes;
      for (let x = 0; x < width; x++, i += pixelBytes)
        convolve(pixels, row + columns[x].begin * pixelBytes, pixelBytes, columns[x].weights, intermediate, i);
    }
    for (let y = 0, i = 0; y < height; y++) {
      const { begin, weights } = rows[y];
      for (let x = 0; x < stride; x += pixelBytes, i += pixelBytes)
        convolve(intermediate, begin * stride + x, stride, weights, output, i);
    }
    return output;
  };
}

/** Three planes in 0 to 1. */
export function convertPlanesToRgba(x: Float32Array, rgba = new Uint8ClampedArray((x.length / 3) * 4)) {
  const area = x.length / 3;
  for (let i = 0, j = 0; i < area; i++, j += 4) {
    rgba[j] = x[i] * 255;
    rgba[j + 1] = x[area + i] * 255;
    rgba[j + 2] = x[2 * area + i] * 255;
    rgba[j + 3] = 255;
  }
  return rgba;
}

export function convertMinMaxToRgba(x: Float32Array, rgba = new Uint8ClampedArray(4 * x.length)) {
  let min = Infinity;
  let max = -Infinity;
  for (let i = 0; i < x.length; i++) {
    if (x[i] < min) min = x[i];
    if (x[i] > max) max = x[i];
  }
  const scale = 255 / (max - min);
  const words = new Int32Array(rgba.buffer);
  for (let i = 0; i < x.length; i++) words[i] = Math.imul(((x[i] - min) * scale + 0.5) | 0, 0x010101) | 0xff000000;
  return rgba;
}

export function lookUpPalette(x: Int32Array, palette: Int32Array, rgba = new Uint8ClampedArray(4 * x.length)) {
  const words = new Int32Array(rgba.buffer);
  for (let i = 0; i < x.length; i++) words[i] = palette[x[i]];
  return rgba;
}

export function replaceAlpha(x: Float32Array, pixels: Pixels, rgba = new Uint8ClampedArray(pixels.length)) {
  rgba.set(pixels);
  for (let i = 0; i < x.length; i++) rgba[4 * i + 3] = x[i] * 255;
  return rgba;
}
