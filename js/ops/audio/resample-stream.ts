import { parseOptions } from '../../core/options.js';
import type { Tensor } from '../../core/tensor.js';
import { parseOut } from '../../inputs/parse-tensor.js';
import { getPushOut } from '../../inputs/stream-out.js';
import { audioResampleModule } from '../../prebuilt/audio_resample.js';
import type { Out } from '../../runtime/call.js';
import { runForShapes, runOne } from '../../runtime/run.js';
import { parseSamples } from './inputs.js';
import { getResampleKey, parseResampleParams, type ResampleStreamOptions } from './resample.js';
import { SampleBuffer } from './sample-buffer.js';
import { type AudioStream, createEmptyResult, LeadingOutCache } from './stream.js';
import { getTablesOperand, loadTables } from './table-cache.js';

const OPTIONS = ['inputRate', 'outputRate', 'filter'] as const;
/** The filter's phases, and their grouping in vectors, repeat after this many seconds at any two rates. */
const PERIOD_SECONDS = 4;

/**
 * `resample` for a signal that arrives in chunks. An output is returned once the input that its filter covers has
 * arrived, which is about 4 ms later at 16 kHz with the default filter.
 *
 * @example
 * const stream = createResampleStream({ inputRate: 48000, outputRate: 16000 });
 * stream.push(new Float32Array(4800)).shape[0] + stream.flush().shape[0]; // 1600
 */
export function createResampleStream(options: ResampleStreamOptions): AudioStream {
  const creator = 'createResampleStream';
  const params = parseResampleParams(creator, parseOptions(creator, options, OPTIONS));
  const { inputRate, outputRate } = params;
  const tables = loadTables(creator, audioResampleModule, getResampleKey(params), (native) => native.resample(params));
  const [[contextLength]] = runForShapes(creator, audioResampleModule, [], (native) =>
    native.resampleContextShape(params),
  );
  const buffer = new SampleBuffer();
  const outCache = new LeadingOutCache();
  /** The input index of the first buffered sample. Both indices count from the start of the current period. */
  let origin = 0;
  let nextOutput = 0;

  /** Computes the outputs that lie before buffer index `end`. */
  function computeOutputs(op: string, size: number, end: number, out: Out | undefined): Tensor<'float32'> {
    const count = Math.max(Math.ceil(((origin + end) * outputRate) / inputRate) - nextOutput, 0);
    const shape = [count];
    const leadingOut = outCache.getLeadingOut(op, out, shape, count);
    if (count === 0) return createEmptyResult(shape, leadingOut);
    return runOne(
      op,
      audioResampleModule,
      [buffer.storage, getTablesOperand(tables)],
      (native) => native.resampleRange(params, buffer.offset, size, origin, nextOutput, count),
      leadingOut,
    );
  }

  return {
    push(samples, pushOptions) {
      const op = 'ResampleStream.push';
      const chunk = parseSamples(op, samples);
      const out = parseOut(op, getPushOut(op, pushOptions));
      const size = buffer.stage(op, chunk, audioResampleModule);
      const result = computeOutputs(op, size, size - contextLength, out);
      nextOutput += result.shape[0];
      origin += buffer.commit(op, size, Math.floor((nextOutput * inputRate) / outputRate) - contextLength - origin);
      const elapsedSeconds = Math.floor(nextOutput / (PERIOD_SECONDS * outputRate)) * PERIOD_SECONDS;
      nextOutput -= elapsedSeconds * outputRate;
      origin -= elapsedSeconds * inputRate;
      return result;
    },

    flush(flushOptions) {
      const op = 'ResampleStream.flush';
      const out = parseOut(op, getPushOut(op, flushOptions));
      const result = computeOutputs(op, buffer.size, buffer.size, out);
      buffer.commit(op, 0, 0);
      origin = 0;
      nextOutput = 0;
      return result;
    },
  };
}
