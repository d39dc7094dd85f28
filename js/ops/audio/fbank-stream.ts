import { parseOptions } from '../../core/options.js';
import type { Tensor } from '../../core/tensor.js';
import { parseOut } from '../../inputs/parse-tensor.js';
import { getPushOut } from '../../inputs/stream-out.js';
import { audioFeaturesModule } from '../../prebuilt/audio_features.js';
import type { Out } from '../../runtime/call.js';
import { runOne } from '../../runtime/run.js';
import { parseSamples } from './inputs.js';
import {
  FBANK_OPTIONS,
  type FbankStreamOptions,
  getFbankKey,
  getFrameGeometry,
  parseFbankParams,
} from './kaldi-fbank.js';
import { SampleBuffer } from './sample-buffer.js';
import { type AudioStream, createEmptyResult, LeadingOutCache } from './stream.js';
import { getTablesOperand, loadTables } from './table-cache.js';

/** Mirroring the end of the signal can reach this far before the start of the last frame. */
const MIRROR_MARGIN = 2;

/**
 * `kaldiFbank` for a signal that arrives in chunks. `push` and `flush` return `[frames, nMels]`, and a frame is
 * returned as soon as its last sample has arrived.
 *
 * @example
 * const stream = createFbankStream({ nMels: 80 });
 * stream.push(new Float32Array(399)).shape; // [0, 80]
 * stream.push(new Float32Array(161)).shape; // [2, 80]
 */
export function createFbankStream(options?: FbankStreamOptions): AudioStream {
  const creator = 'createFbankStream';
  const params = parseFbankParams(creator, parseOptions(creator, options, FBANK_OPTIONS));
  const tables = loadTables(creator, audioFeaturesModule, getFbankKey(params), (native) => native.kaldiFbank(params));
  const { frameLength, frameShift } = getFrameGeometry(params);
  const firstStart = params.snipEdges ? 0 : (frameShift >> 1) - (frameLength >> 1);
  /** How many samples of a frame must exist at the end of the signal. */
  const minFinalLength = params.snipEdges ? frameLength : frameShift - (frameShift >> 1) - firstStart;
  const buffer = new SampleBuffer();
  const outCache = new LeadingOutCache();
  /** The buffer index at which the next frame starts. */
  let nextStart = firstStart;

  /** Computes the frames of which at least `minLength` samples have arrived. */
  function computeFrames(op: string, size: number, minLength: number, out: Out | undefined): Tensor<'float32'> {
    const count = Math.max(Math.floor((size - nextStart - minLength) / frameShift) + 1, 0);
    const shape = [count, params.nMels];
    const leadingOut = outCache.getLeadingOut(op, out, shape, count * params.nMels);
    if (count === 0) return createEmptyResult(shape, leadingOut);
    return runOne(
      op,
      audioFeaturesModule,
      [buffer.storage, getTablesOperand(tables)],
      (native) => native.kaldiFbankRange(params, buffer.offset, size, nextStart, count),
      leadingOut,
    );
  }

  return {
    push(samples, pushOptions) {
      const op = 'FbankStream.push';
      const chunk = parseSamples(op, samples);
      const out = parseOut(op, getPushOut(op, pushOptions));
      const size = buffer.stage(op, chunk, audioFeaturesModule);
      const result = computeFrames(op, size, frameLength, out);
      nextStart += result.shape[0] * frameShift;
      nextStart -= buffer.commit(op, size, nextStart - MIRROR_MARGIN);
      return result;
    },

    flush(flushOptions) {
      const op = 'FbankStream.flush';
      const out = parseOut(op, getPushOut(op, flushOptions));
      const result = computeFrames(op, buffer.size, minFinalLength, out);
      buffer.commit(op, 0, 0);
      nextStart = firstStart;
      return result;
    },
  };
}
