import { parseEnum, parseInt32 } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { OutOptions, Tensor, TensorLike } from '../../core/tensor.js';
import { parseOut } from '../../inputs/parse-tensor.js';
import { audioResampleModule, RESAMPLE_FILTER_NAMES, type ResampleParams } from '../../prebuilt/audio_resample.js';
import type { Out, StoredTensor } from '../../runtime/call.js';
import { parseSamples } from './inputs.js';
import { runWithTables, type TableKey } from './table-cache.js';

/** Options of `createResampleStream`. */
export interface ResampleStreamOptions {
  /** The sample rate of the input in Hz, an integer from 1 to 768,000. */
  inputRate: number;
  /** The sample rate of the result in Hz, an integer from 1 to 768,000. */
  outputRate: number;
  /** The low-pass filter. `'hann'` is torchaudio's default, and aliases audibly. Default `'kaiser-best'`. */
  filter?: 'kaiser-best' | 'kaiser-fast' | 'hann' | undefined;
}

/** Options of {@link resample}. */
export interface ResampleOptions extends ResampleStreamOptions, OutOptions {}

const OPTIONS = ['inputRate', 'outputRate', 'filter', 'out'] as const;

/** @internal */
export function parseResampleParams(op: string, options: Partial<ResampleStreamOptions>): ResampleParams {
  const { inputRate, outputRate, filter = 'kaiser-best' } = options;
  return {
    inputRate: parseInt32(op, 'inputRate', inputRate),
    outputRate: parseInt32(op, 'outputRate', outputRate),
    filter: parseEnum(op, 'filter', filter, RESAMPLE_FILTER_NAMES),
  };
}

/** @internal */
export function getResampleKey({ inputRate, outputRate, filter }: ResampleParams): TableKey {
  return ['resample', inputRate, outputRate, filter];
}

/** @internal */
export function runResample(op: string, samples: StoredTensor, params: ResampleParams, out?: Out): Tensor<'float32'> {
  return runWithTables(
    op,
    audioResampleModule,
    getResampleKey(params),
    samples,
    (native) => native.resample(params),
    out,
  );
}

/**
 * Converts mono float samples to another sample rate, as `[ceil(L · outputRate / inputRate)]`
 * (`torchaudio.functional.resample`).
 *
 * @example
 * resample(new Float32Array(44100), { inputRate: 44100, outputRate: 16000 }).shape; // [16000]
 */
export function resample(samples: TensorLike, options: ResampleOptions): Tensor<'float32'> {
  const op = 'resample';
  const input = parseSamples(op, samples);
  const fields = parseOptions(op, options, OPTIONS);
  return runResample(op, input, parseResampleParams(op, fields), parseOut(op, fields.out));
}
