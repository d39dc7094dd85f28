import { parseInt32 } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { OutOptions, Tensor, TensorLike } from '../../core/tensor.js';
import { parseOut } from '../../inputs/parse-tensor.js';
import { audioFeaturesModule, type WhisperParams } from '../../prebuilt/audio_features.js';
import type { Out, StoredTensor } from '../../runtime/call.js';
import { parseSamples } from './inputs.js';
import { runWithTables } from './table-cache.js';

/** Options of {@link whisperLogMel}. */
export interface WhisperLogMelOptions extends OutOptions {
  /** The number of filters: 128 for large-v3 and turbo. Default 80. */
  nMels?: number | undefined;
  /** The duration that the result covers, an integer. Default 30. */
  seconds?: number | undefined;
}

const OPTIONS = ['nMels', 'seconds', 'out'] as const;

/** @internal */
export function runWhisperLogMel(
  op: string,
  samples: StoredTensor,
  params: WhisperParams,
  out?: Out,
): Tensor<'float32'> {
  const key = ['whisper', params.sampleRate, params.nFft, params.nMels];
  return runWithTables(op, audioFeaturesModule, key, samples, (native) => native.whisperLogMel(params), out);
}

/**
 * Whisper's input features for mono float samples at 16 kHz, as `[nMels, 100 * seconds]` (Hugging Face's
 * `WhisperFeatureExtractor`). Shorter audio is padded with zeros; longer audio is a RangeError.
 *
 * @example
 * whisperLogMel(new Float32Array(16000)).shape; // [80, 3000]
 */
export function whisperLogMel(samples: TensorLike, options?: WhisperLogMelOptions): Tensor<'float32'> {
  const op = 'whisperLogMel';
  const input = parseSamples(op, samples);
  const { nMels = 80, seconds = 30, out } = parseOptions(op, options, OPTIONS);
  const params = {
    nMels: parseInt32(op, 'nMels', nMels),
    seconds: parseInt32(op, 'seconds', seconds),
    sampleRate: 16000,
    nFft: 400,
    hopLength: 160,
  };
  return runWhisperLogMel(op, input, params, parseOut(op, out));
}
