import { parseBoolean, parseEnum, parseInt32, parseNumber } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { OutOptions, Tensor, TensorLike } from '../../core/tensor.js';
import { parseOut } from '../../inputs/parse-tensor.js';
import { audioFeaturesModule, KALDI_WINDOW_NAMES, type KaldiFbankParams } from '../../prebuilt/audio_features.js';
import type { Out, StoredTensor } from '../../runtime/call.js';
import { parseSamples } from './inputs.js';
import { runWithTables, type TableKey } from './table-cache.js';

/** Options of `createFbankStream`. */
export interface FbankStreamOptions {
  /** The sample rate in Hz. Default 16000. */
  sampleRate?: number | undefined;
  /** The number of filters, from 1 to 65,536. Default 80. */
  nMels?: number | undefined;
  /** The frame length in milliseconds, which must span 2 to 65,536 samples. Default 25. */
  frameLengthMs?: number | undefined;
  /** The frame shift in milliseconds. Default 10. */
  frameShiftMs?: number | undefined;
  /** Whether only complete frames are used. If false, there is one per shift, and the ends are mirrored. Default true. */
  snipEdges?: boolean | undefined;
  /** The window function. Default `'povey'`. */
  window?: 'povey' | 'hamming' | 'hann' | 'rectangular' | undefined;
  /** The lower edge of the filterbank in Hz. Default 20. */
  fMin?: number | undefined;
  /** The upper edge of the filterbank in Hz. 0 or less is an offset from the Nyquist frequency. Default 0. */
  fMax?: number | undefined;
  /** Multiplies the samples: 32768 for a model that was trained on 16-bit values. Default 1. */
  scale?: number | undefined;
}

/** Options of {@link kaldiFbank}. */
export interface KaldiFbankOptions extends FbankStreamOptions, OutOptions {}

/** @internal */
export const FBANK_OPTIONS = [
  'sampleRate',
  'nMels',
  'frameLengthMs',
  'frameShiftMs',
  'snipEdges',
  'window',
  'fMin',
  'fMax',
  'scale',
] as const;
const OPTIONS = /* @__PURE__ */ (() => [...FBANK_OPTIONS, 'out'] as const)();

/** @internal */
export function parseFbankParams(op: string, options: FbankStreamOptions): KaldiFbankParams {
  const {
    sampleRate = 16000,
    nMels = 80,
    frameLengthMs = 25,
    frameShiftMs = 10,
    snipEdges = true,
    window = 'povey',
    fMin = 20,
    fMax = 0,
    scale = 1,
  } = options;
  return {
    sampleRate: parseNumber(op, 'sampleRate', sampleRate),
    nMels: parseInt32(op, 'nMels', nMels),
    frameLengthMs: parseNumber(op, 'frameLengthMs', frameLengthMs),
    frameShiftMs: parseNumber(op, 'frameShiftMs', frameShiftMs),
    snipEdges: parseBoolean(op, 'snipEdges', snipEdges),
    window: parseEnum(op, 'window', window, KALDI_WINDOW_NAMES),
    fMin: parseNumber(op, 'fMin', fMin),
    fMax: parseNumber(op, 'fMax', fMax),
    scale: parseNumber(op, 'scale', scale),
  };
}

/** @internal In samples, rounded as in cpp/ops/audio/kaldi_fbank.cc. */
export function getFrameGeometry(params: KaldiFbankParams): { frameLength: number; frameShift: number } {
  return {
    frameLength: Math.floor(params.sampleRate * params.frameLengthMs * 0.001),
    frameShift: Math.floor(params.sampleRate * params.frameShiftMs * 0.001),
  };
}

/** @internal */
export function getFbankKey({ sampleRate, nMels, frameLengthMs, window, fMin, fMax }: KaldiFbankParams): TableKey {
  return ['kaldi', sampleRate, nMels, frameLengthMs, window, fMin, fMax];
}

/** @internal */
export function runKaldiFbank(
  op: string,
  samples: StoredTensor,
  params: KaldiFbankParams,
  out?: Out,
): Tensor<'float32'> {
  return runWithTables(
    op,
    audioFeaturesModule,
    getFbankKey(params),
    samples,
    (native) => native.kaldiFbank(params),
    out,
  );
}

/**
 * Kaldi's log filterbank energies of mono float samples, as `[frames, nMels]` (`torchaudio.compliance.kaldi.fbank`).
 *
 * @example
 * kaldiFbank(new Float32Array(16000)).shape; // [98, 80]
 */
export function kaldiFbank(samples: TensorLike, options?: KaldiFbankOptions): Tensor<'float32'> {
  const op = 'kaldiFbank';
  const input = parseSamples(op, samples);
  const fields = parseOptions(op, options, OPTIONS);
  return runKaldiFbank(op, input, parseFbankParams(op, fields), parseOut(op, fields.out));
}
