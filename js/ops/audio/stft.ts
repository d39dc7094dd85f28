import { FLOAT_DTYPES } from '../../core/dtype.js';
import { parseBoolean, parseEnum, parseInt32 } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { OutOptions, Tensor, TensorLike } from '../../core/tensor.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import { audioStftModule, CENTER_PAD_MODE_NAMES } from '../../prebuilt/audio_stft.js';
import { parseSamples, parseWindow } from './inputs.js';
import { runWithTables } from './table-cache.js';

/** The options that {@link stft} and {@link istft} share. */
export interface StftFrameOptions extends OutOptions {
  /** The FFT length, from 1 to 65,536. Fastest when even, with no prime factor above 5. */
  nFft: number;
  /** The distance between frames, in samples. Default `floor(nFft / 4)`. */
  hopLength?: number | undefined;
  /** Up to `nFft` weights, centred in the frame. Default `'hann'`, which is periodic. */
  window?: 'hann' | TensorLike | undefined;
  /** Whether frame t is centred on sample `t * hopLength`, or starts there. Default true. */
  center?: boolean | undefined;
}

/** Options of {@link stft}. */
export interface StftOptions extends StftFrameOptions {
  /** The padding of centred frames: the reflected signal, or zeros. Default `'reflect'`. */
  padMode?: 'reflect' | 'constant' | undefined;
}

/** Options of {@link istft}. */
export interface IstftOptions extends StftFrameOptions {
  /** The length of the result, which is truncated or padded with zeros. Default: what the frames cover. */
  length?: number | undefined;
}

const STFT_OPTIONS = ['nFft', 'hopLength', 'window', 'center', 'padMode', 'out'] as const;
const ISTFT_OPTIONS = ['nFft', 'hopLength', 'window', 'center', 'length', 'out'] as const;

function parseHopLength(op: string, hopLength: unknown, fftLength: number): number {
  return hopLength === undefined ? fftLength >> 2 : parseInt32(op, 'hopLength', hopLength);
}

/**
 * The short-time Fourier transform of mono float samples, as `[floor(nFft / 2) + 1, frames, 2]`, with the real part
 * first (`torch.stft`).
 *
 * @example
 * stft(new Float32Array(16000), { nFft: 512, hopLength: 256 }).shape; // [257, 63, 2]
 */
export function stft(samples: TensorLike, options: StftOptions): Tensor<'float32'> {
  const op = 'stft';
  const input = parseSamples(op, samples);
  const { nFft, hopLength, window, center = true, padMode = 'reflect', out } = parseOptions(op, options, STFT_OPTIONS);
  const fftLength = parseInt32(op, 'nFft', nFft);
  const params = {
    nFft: fftLength,
    hopLength: parseHopLength(op, hopLength, fftLength),
    center: parseBoolean(op, 'center', center),
    padMode: parseEnum(op, 'padMode', padMode, CENTER_PAD_MODE_NAMES),
  };
  return runWithTables(
    op,
    audioStftModule,
    ['stft', fftLength],
    input,
    (native) => native.stft(params),
    parseOut(op, out),
    parseWindow(op, window),
  );
}

/**
 * The inverse of {@link stft}, by weighted overlap-add (`torch.istft`). `spectrum` may have a leading batch axis of 1.
 * Windows that do not overlap enough are a RangeError.
 *
 * @example
 * const spectrum = stft(new Float32Array(16000), { nFft: 512 });
 * istft(spectrum, { nFft: 512, length: 16000 }).shape; // [16000]
 */
export function istft(spectrum: TensorLike, options: IstftOptions): Tensor<'float32'> {
  const op = 'istft';
  const input = parseTensor(op, 'spectrum', spectrum, FLOAT_DTYPES);
  const { nFft, hopLength, window, center = true, length, out } = parseOptions(op, options, ISTFT_OPTIONS);
  const fftLength = parseInt32(op, 'nFft', nFft);
  const params = {
    nFft: fftLength,
    hopLength: parseHopLength(op, hopLength, fftLength),
    center: parseBoolean(op, 'center', center),
    length: length === undefined ? undefined : parseInt32(op, 'length', length),
  };
  return runWithTables(
    op,
    audioStftModule,
    ['stft', fftLength],
    input,
    (native) => native.istft(params),
    parseOut(op, out),
    parseWindow(op, window),
  );
}
