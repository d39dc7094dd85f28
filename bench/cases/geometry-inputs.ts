import type { Tensor } from 'tensorlane';
import type { Pixels } from '../baselines/geometry-loops.js';
import { createRandom } from '../harness/data.js';

/** Smooth and bright, so that implementations that round positions differently agree within a few percent. */
export function createImage(width: number, height: number, channels: number): Pixels {
  const wave = Uint8Array.from({ length: 1024 }, (_, i) => 175 + 75 * Math.sin((i * Math.PI) / 512));
  const data = new Uint8Array(width * height * channels);
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      for (let channel = 0; channel < channels; channel++) data[i++] = wave[(19 * x + 13 * y + 300 * channel) & 1023];
    }
  }
  return { data, width, height, channels };
}

export function wrapPixels({ data }: Pixels): Tensor<'uint8'> {
  return { dtype: 'uint8', shape: [data.length], data: data as Uint8Array<ArrayBuffer> };
}

export interface PageLayout {
  width: number;
  height: number;
  lineCount: number;
  boxesPerLine: number;
  /** dy/dx of every line. */
  slope: number;
  /** The fraction of background pixels that exceed the threshold. */
  noise?: number;
}

/** A text detector's output: bars of varying length with soft edges, on evenly spaced lines. */
export function createProbabilityMap(layout: PageLayout): Tensor<'float32'> {
  const { width, height, lineCount, boxesPerLine, slope, noise = 0 } = layout;
  const random = createRandom();
  const data = new Float32Array(width * height).map(() => (random() < noise ? 0.4 : 0.001));
  const margin = 32;
  const linePitch = 16 * Math.floor((height - 2 * margin - slope * width) / (16 * lineCount));
  const boxPitch = Math.floor((width - 2 * margin) / boxesPerLine);
  for (let line = 0; line < lineCount; line++) {
    for (let box = 0; box < boxesPerLine; box++) {
      const left = margin + box * boxPitch;
      for (let x = left, right = left + (0.6 + 0.3 * random()) * boxPitch; x < right; x++) {
        const center = margin + line * linePitch + slope * x;
        for (let y = Math.floor(center) - 8; y <= center + 8; y++) {
          data[y * width + x] = Math.min(Math.max(0.001, (7 - Math.abs(y - center)) / 2), 0.99);
        }
      }
    }
  }
  return { dtype: 'float32', shape: [1, 1, height, width], data };
}
