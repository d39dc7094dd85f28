// The JavaScript baselines of the maps cases. Each may use only its arguments and globals.
import type { ImageTransform } from 'tensorlane';

/** Interpolates each class's two source rows once, and then along the result. */
export function resizeArgMaxLoop(
  x: Float32Array,
  [classCount, inputHeight, inputWidth]: number[],
  width: number,
  height: number,
  classes = new Int32Array(width * height),
) {
  const computePosition = (index: number, scale: number) => Math.max(0, (index + 0.5) * scale - 0.5);
  const columns = new Int32Array(width).map((_, i) => computePosition(i, inputWidth / width));
  const weights = new Float32Array(width).map((_, i) => computePosition(i, inputWidth / width) - columns[i]);
  const blended = new Float32Array(inputWidth + 1);
  const bestLogits = new Float32Array(width);
  for (let y = 0; y < height; y++) {
    const position = computePosition(y, inputHeight / height);
    const row = Math.floor(position);
    const step = row + 1 < inputHeight ? inputWidth : 0;
    const weight = position - row;
    bestLogits.fill(-Infinity);
    for (let c = 0; c < classCount; c++) {
      const top = (c * inputHeight + row) * inputWidth;
      for (let i = 0; i < inputWidth; i++) blended[i] = x[top + i] + weight * (x[top + step + i] - x[top + i]);
      blended[inputWidth] = blended[inputWidth - 1];
      for (let i = 0; i < width; i++) {
        const left = blended[columns[i]];
        const logit = left + weights[i] * (blended[columns[i] + 1] - left);
        if (logit > bestLogits[i]) {
          bestLogits[i] = logit;
          classes[y * width + i] = c;
        }
      }
    }
  }
  return classes;
}

export function resizeNearestLoop(
  x: Float32Array,
  [planeCount, inputHeight, inputWidth]: number[],
  width: number,
  height: number,
  y = new Float32Array(planeCount * width * height),
) {
  const { floor, fround } = Math;
  const columns = new Int32Array(width).map((_, i) => fround(i * fround(inputWidth / width)));
  for (let plane = 0, offset = 0; plane < planeCount; plane++) {
    for (let row = 0, previous = -1; row < height; row++, offset += width) {
      const source = (plane * inputHeight + floor(fround(row * fround(inputHeight / height)))) * inputWidth;
      if (source === previous) y.copyWithin(offset, offset - width, offset);
      else for (let i = 0; i < width; i++) y[offset + i] = x[source + columns[i]];
      previous = source;
    }
  }
  return y;
}

export function resizeBilinearLoop(
  x: Float32Array,
  [planeCount, inputHeight, inputWidth]: number[],
  width: number,
  height: number,
  y = new Float32Array(planeCount * width * height),
) {
  const computePosition = (index: number, scale: number) => Math.max(0, (index + 0.5) * scale - 0.5);
  const columns = new Int32Array(width).map((_, i) => computePosition(i, inputWidth / width));
  const weights = new Float32Array(width).map((_, i) => computePosition(i, inputWidth / width) - columns[i]);
  const blended = new Float32Array(inputWidth + 1);
  for (let plane = 0, offset = 0; plane < planeCount; plane++) {
    for (let row = 0; row < height; row++, offset += width) {
      const position = computePosition(row, inputHeight / height);
      const top = (plane * inputHeight + Math.floor(position)) * inputWidth;
      const step = position + 1 < inputHeight ? inputWidth : 0;
      const weight = position - Math.floor(position);
      for (let i = 0; i < inputWidth; i++) blended[i] = x[top + i] + weight * (x[top + step + i] - x[top + i]);
      blended[inputWidth] = blended[inputWidth - 1];
      for (let i = 0; i < width; i++) {
        const left = blended[columns[i]];
        y[offset + i] = left + weights[i] * (blended[columns[i] + 1] - left);
      }
    }
  }
  return y;
}

/** Sums the prototypes and interpolates only inside each box. */
export function decodeMasksLoop(
  prototypes: Float32Array,
  [, prototypeCount, inputHeight, inputWidth]: number[],
  coefficients: Float32Array,
  boxes: Float32Array,
  { scaleX, scaleY, offsetX, offsetY, imageWidth, imageHeight, tensorWidth, tensorHeight }: ImageTransform,
  out?: Uint8Array,
) {
  const { ceil, floor, max, min } = Math;
  const masks = out?.fill(0) ?? new Uint8Array((boxes.length / 4) * imageWidth * imageHeight);
  const clamp = (value: number, limit: number) => min(max(value, 0), limit);
  const mapX = (i: number) => clamp((((i + 0.5) * scaleX + offsetX) * inputWidth) / tensorWidth - 0.5, inputWidth - 1);
  const mapY = (i: number) =>
    clamp((((i + 0.5) * scaleY + offsetY) * inputHeight) / tensorHeight - 0.5, inputHeight - 1);
  const columns = new Int32Array(imageWidth).map((_, i) => mapX(i));
  const weights = new Float32Array(imageWidth).map((_, i) => mapX(i) - columns[i]);
  const sums = new Float32Array(inputWidth * (inputHeight + 1));
  const blended = new Float32Array(inputWidth + 1);
  for (let k = 0; k < boxes.length / 4; k++) {
    const x1 = clamp(ceil(boxes[4 * k]), imageWidth);
    const y1 = clamp(ceil(boxes[4 * k + 1]), imageHeight);
    const x2 = clamp(ceil(boxes[4 * k + 2]), imageWidth);
    const y2 = clamp(ceil(boxes[4 * k + 3]), imageHeight);
    if (x1 >= x2 || y1 >= y2) continue;
    const left = columns[x1];
    const right = min(columns[x2 - 1] + 2, inputWidth);
    for (let row = floor(mapY(y1)), end = min(floor(mapY(y2 - 1)) + 2, inputHeight); row < end; row++) {
      const offset = row * inputWidth;
      sums.fill(0, offset + left, offset + right);
      for (let m = 0; m < prototypeCount; m++) {
        const coefficient = coefficients[k * prototypeCount + m];
        const plane = m * inputHeight * inputWidth;
        for (let i = offset + left; i < offset + right; i++) sums[i] += coefficient * prototypes[plane + i];
      }
    }
    for (let y = y1; y < y2; y++) {
      const top = floor(mapY(y)) * inputWidth;
      const weight = mapY(y) % 1;
      for (let i = left; i < right; i++)
        blended[i] = sums[top + i] + weight * (sums[top + inputWidth + i] - sums[top + i]);
      const offset = (k * imageHeight + y) * imageWidth;
      for (let i = x1; i < x2; i++) {
        const value = blended[columns[i]];
        masks[offset + i] = +(value + weights[i] * (blended[columns[i] + 1] - value) > 0);
      }
    }
  }
  return masks;
}
