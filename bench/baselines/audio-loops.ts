import type { Baseline } from '../harness/case.js';
import { createLoopBaseline } from './javascript.js';

interface MelConfig {
  /** A power of two. */
  nFft: number;
  hopLength: number;
  window: ArrayLike<number>;
  /** One dense row of weights per filter. */
  filters: number[][];
  /** Kaldi's steps and layout, in place of librosa's with `center` and `'reflect'`. */
  isKaldi: boolean;
}

function buildMelTables({ nFft, hopLength, window, filters, isKaldi }: MelConfig) {
  const half = nFft / 2;
  const reversed = new Int32Array(half);
  for (let i = 1; i < half; i++) reversed[i] = (reversed[i >> 1] >> 1) | (i & 1 ? half / 2 : 0);
  const tabulate = (getValue: (angle: number) => number) =>
    Float64Array.from({ length: half + 1 }, (_, i) => getValue((-2 * Math.PI * i) / nFft));
  const isPositive = (weight: number) => weight > 0;
  return {
    half,
    hopLength,
    isKaldi,
    reversed,
    cos: tabulate(Math.cos),
    sin: tabulate(Math.sin),
    window: Float64Array.from(window),
    starts: Int32Array.from(filters, (row) => row.findIndex(isPositive)),
    counts: Int32Array.from(filters, (row) => row.filter(isPositive).length),
    weights: Float64Array.from(filters.flat().filter(isPositive)),
  };
}

function computeMelSpectrogram(
  samples: Float32Array,
  tables: ReturnType<typeof buildMelTables>,
  out?: Float32Array,
): Float32Array {
  const { half, hopLength, isKaldi, reversed, cos, sin, window, starts, counts, weights } = tables;
  const width = window.length;
  const melCount = starts.length;
  let x = samples;
  if (!isKaldi) {
    x = new Float32Array(samples.length + 2 * half);
    x.set(samples, half);
    for (let i = 1; i <= half; i++) {
      x[half - i] = samples[i];
      x[half + samples.length - 1 + i] = samples[samples.length - 1 - i];
    }
  }
  const frameCount = 1 + Math.floor((x.length - width) / hopLength);
  const y = out ?? new Float32Array(frameCount * melCount);
  const frame = new Float64Array(2 * half);
  const re = new Float64Array(half);
  const im = new Float64Array(half);
  const power = new Float64Array(half + 1);
  for (let t = 0, start = 0; t < frameCount; t++, start += hopLength) {
    if (isKaldi) {
      let mean = 0;
      for (let i = 0; i < width; i++) mean += x[start + i];
      mean /= width;
      for (let i = 0, previous = x[start] - mean; i < width; i++) {
        const value = x[start + i] - mean;
        frame[i] = (value - 0.97 * previous) * window[i];
        previous = value;
      }
    } else {
      for (let i = 0; i < width; i++) frame[i] = x[start + i] * window[i];
    }
    for (let i = 0; i < half; i++) {
      re[i] = frame[2 * reversed[i]];
      im[i] = frame[2 * reversed[i] + 1];
    }
    for (let span = 1, stride = half; span < half; span *= 2, stride >>= 1) {
      for (let j = 0; j < span; j++) {
        const c = cos[j * stride];
        const s = sin[j * stride];
        for (let a = j, b = j + span; a < half; a += 2 * span, b += 2 * span) {
          const rotatedRe = re[b] * c - im[b] * s;
          const rotatedIm = re[b] * s + im[b] * c;
          re[b] = re[a] - rotatedRe;
          im[b] = im[a] - rotatedIm;
          re[a] += rotatedRe;
          im[a] += rotatedIm;
        }
      }
    }
    for (let k = 0; k <= half; k++) {
      const a = k & (half - 1);
      const b = (half - k) & (half - 1);
      const oddRe = im[a] + im[b];
      const oddIm = re[b] - re[a];
      const binRe = re[a] + re[b] + oddRe * cos[k] - oddIm * sin[k];
      const binIm = im[a] - im[b] + oddRe * sin[k] + oddIm * cos[k];
      power[k] = 0.25 * (binRe * binRe + binIm * binIm);
    }
    for (let mel = 0, weightIndex = 0; mel < melCount; mel++) {
      let sum = 0;
      for (let k = starts[mel], end = k + counts[mel]; k < end; k++) sum += power[k] * weights[weightIndex++];
      if (isKaldi) y[t * melCount + mel] = Math.log(Math.max(sum, 1.1920928955078125e-7));
      else y[mel * frameCount + t] = sum;
    }
  }
  return y;
}

/** A mel spectrogram in JavaScript: a real radix-2 FFT and a sparse filterbank, with its tables built in advance. */
export function createMelLoopBaseline(samples: Float32Array, config: MelConfig): Baseline {
  return createLoopBaseline(computeMelSpectrogram, [samples, buildMelTables(config)], { tolerance: 5e-3 });
}

export function downmixInterleaved(
  pcm: ArrayLike<number>,
  channelCount: number,
  scale: number,
  mono = new Float32Array(pcm.length / channelCount),
): Float32Array {
  const factor = scale / channelCount;
  if (channelCount === 1) {
    for (let i = 0; i < mono.length; i++) mono[i] = pcm[i] * factor;
  } else if (channelCount === 2) {
    for (let i = 0; i < mono.length; i++) mono[i] = (pcm[2 * i] + pcm[2 * i + 1]) * factor;
  } else {
    for (let i = 0, index = 0; i < mono.length; i++) {
      let sum = 0;
      for (let channel = 0; channel < channelCount; channel++) sum += pcm[index++];
      mono[i] = sum * factor;
    }
  }
  return mono;
}

export function downmixStereo(
  left: Float32Array,
  right: Float32Array,
  mono = new Float32Array(left.length),
): Float32Array {
  for (let i = 0; i < mono.length; i++) mono[i] = (left[i] + right[i]) * 0.5;
  return mono;
}

/** With `ref: 'max'` and the other defaults. */
export function convertPowerToDb(power: Float32Array, decibels = new Float32Array(power.length)): Float32Array {
  let maximum = 1e-10;
  for (let i = 0; i < power.length; i++) if (power[i] > maximum) maximum = power[i];
  const minimum = Math.max(1e-10, maximum * 1e-8);
  const scale = 10 / Math.LN10;
  const offset = Math.log(maximum);
  for (let i = 0; i < power.length; i++) decibels[i] = (Math.log(Math.max(power[i], minimum)) - offset) * scale;
  return decibels;
}
