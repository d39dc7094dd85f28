import { parseBoolean, parseEnum, parseInt32, parseNumber } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { OutOptions, Tensor, TensorLike } from '../../core/tensor.js';
import { parseOut } from '../../inputs/parse-tensor.js';
import {
  audioFeaturesModule,
  CENTER_PAD_MODE_NAMES,
  MEL_NORM_NAMES,
  type MelSpectrogramParams,
} from '../../prebuilt/audio_features.js';
import { parseSamples, parseWindow } from './inputs.js';
import { runWithTables, type TableKey } from './table-cache.js';

/** Options of {@link melSpectrogram}. */
export interface MelSpectrogramOptions extends OutOptions {
  /** The sample rate in Hz. */
  sampleRate: number;
  /** The FFT length, from 1 to 65,536. Fastest when even, with no prime factor above 5. Default 2048. */
  nFft?: number | undefined;
  /** The distance between frames, in samples. Default 512. */
  hopLength?: number | undefined;
  /** The length of the Hann window, at most `nFft`. Default `nFft`. */
  winLength?: number | undefined;
  /** Up to `nFft` weights, centred in the frame, in place of `winLength`. Default `'hann'`, which is periodic. */
  window?: 'hann' | TensorLike | undefined;
  /** The coefficient a of the pre-emphasis filter y[n] = x[n] − a · x[n − 1], with y[0] = x[0]. Default 0. */
  preemphasis?: number | undefined;
  /** The number of filters, from 1 to 65,536. Default 128. */
  nMels?: number | undefined;
  /** The lower edge of the filterbank in Hz. Default 0. */
  fMin?: number | undefined;
  /** The upper edge of the filterbank in Hz. Default `sampleRate / 2`. */
  fMax?: number | undefined;
  /** The exponent of the magnitudes, above 0. Default 2. */
  power?: number | undefined;
  /** Whether frame t is centred on sample `t * hopLength`, or starts there. Default true. */
  center?: boolean | undefined;
  /** The padding of centred frames: zeros, or the reflected signal. Default `'constant'`. */
  padMode?: 'constant' | 'reflect' | undefined;
  /** Whether to use HTK's mel scale in place of Slaney's. Default false. */
  htk?: boolean | undefined;
  /** `'slaney'` gives every filter an area of 1, and `'none'` a height of 1. Default `'slaney'`. */
  norm?: 'slaney' | 'none' | undefined;
}

const OPTIONS = [
  'sampleRate',
  'nFft',
  'hopLength',
  'winLength',
  'window',
  'preemphasis',
  'nMels',
  'fMin',
  'fMax',
  'power',
  'center',
  'padMode',
  'htk',
  'norm',
  'out',
] as const;

/** @internal `windowLength` is the number of weights in the option `window`. */
export function parseMelParams(
  op: string,
  options: Partial<MelSpectrogramOptions>,
  windowLength?: number,
): MelSpectrogramParams {
  const {
    sampleRate,
    nFft = 2048,
    hopLength = 512,
    winLength = windowLength ?? nFft,
    preemphasis = 0,
    nMels = 128,
    fMin = 0,
    fMax,
    power = 2,
    center = true,
    padMode = 'constant',
    htk = false,
    norm = 'slaney',
  } = options;
  const rate = parseNumber(op, 'sampleRate', sampleRate);
  return {
    sampleRate: rate,
    nFft: parseInt32(op, 'nFft', nFft),
    hopLength: parseInt32(op, 'hopLength', hopLength),
    winLength: parseInt32(op, 'winLength', winLength),
    preemphasis: parseNumber(op, 'preemphasis', preemphasis),
    nMels: parseInt32(op, 'nMels', nMels),
    fMin: parseNumber(op, 'fMin', fMin),
    fMax: fMax === undefined ? rate / 2 : parseNumber(op, 'fMax', fMax),
    power: parseNumber(op, 'power', power),
    center: parseBoolean(op, 'center', center),
    padMode: parseEnum(op, 'padMode', padMode, CENTER_PAD_MODE_NAMES),
    htk: parseBoolean(op, 'htk', htk),
    norm: parseEnum(op, 'norm', norm, MEL_NORM_NAMES),
  };
}

/** @internal */
export function getMelKey(kind: 'mel' | 'parakeet', params: MelSpectrogramParams): TableKey {
  const { sampleRate, nFft, winLength, nMels, fMin, fMax, htk, norm } = params;
  return [kind, sampleRate, nFft, winLength, nMels, fMin, fMax, htk, norm];
}

/**
 * The mel spectrogram of mono float samples, as `[nMels, frames]` (librosa's `feature.melspectrogram`).
 *
 * @example
 * melSpectrogram(new Float32Array(22050), { sampleRate: 22050 }).shape; // [128, 44]
 */
export function melSpectrogram(samples: TensorLike, options: MelSpectrogramOptions): Tensor<'float32'> {
  const op = 'melSpectrogram';
  const input = parseSamples(op, samples);
  const fields = parseOptions(op, options, OPTIONS);
  const window = parseWindow(op, fields.window);
  const params = parseMelParams(op, fields, window?.shape[0]);
  return runWithTables(
    op,
    audioFeaturesModule,
    getMelKey('mel', params),
    input,
    (native) => native.melSpectrogram(params),
    parseOut(op, fields.out),
    window,
  );
}
