// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings } from './common.js';
import encodedBytes from './sampling.wasm';

export interface SamplingOptions {
  temperature: number;
  topK: number;
  topP: number;
  minP: number;
  repetitionPenalty: number;
  random: number;
}

export interface SamplingBindings extends CommonBindings {
  sampleLogits(options: SamplingOptions): number;
}

/** @internal */
export const samplingModule = /* @__PURE__ */ defineModule<SamplingBindings>(encodedBytes, (raw, heap) => ({
  sampleLogits(options) {
    const { view } = heap;
    view.setFloat64(1024, options.temperature, true);
    view.setInt32(1032, options.topK, true);
    view.setFloat64(1040, options.topP, true);
    view.setFloat64(1048, options.minP, true);
    view.setFloat64(1056, options.repetitionPenalty, true);
    view.setFloat64(1064, options.random, true);
    return raw.sampleLogits(1024);
  },
}));
