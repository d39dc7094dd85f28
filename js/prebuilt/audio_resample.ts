// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings, EnumCode } from './common.js';
import encodedBytes from './audio_resample.wasm';

export const RESAMPLE_FILTER_NAMES = ["kaiser-best","kaiser-fast","hann"] as const;
export type ResampleFilter = (typeof RESAMPLE_FILTER_NAMES)[number];

export interface ResampleParams {
  inputRate: number;
  outputRate: number;
  filter: EnumCode<ResampleFilter>;
}

export interface AudioResampleBindings extends CommonBindings {
  resample(params: ResampleParams): number;
  resampleRange(params: ResampleParams, offset: number, size: number, origin: number, firstOutput: number, outputCount: number): number;
  resampleContextShape(params: ResampleParams): number;
}

/** @internal */
export const audioResampleModule = /* @__PURE__ */ defineModule<AudioResampleBindings>(encodedBytes, (raw, heap) => ({
  resample(params) {
    const { view } = heap;
    view.setInt32(1024, params.inputRate, true);
    view.setInt32(1028, params.outputRate, true);
    view.setInt32(1032, params.filter, true);
    return raw.resample(1024);
  },
  resampleRange(params, offset, size, origin, firstOutput, outputCount) {
    const { view } = heap;
    view.setInt32(1024, params.inputRate, true);
    view.setInt32(1028, params.outputRate, true);
    view.setInt32(1032, params.filter, true);
    return raw.resampleRange(1024, offset, size, origin, firstOutput, outputCount);
  },
  resampleContextShape(params) {
    const { view } = heap;
    view.setInt32(1024, params.inputRate, true);
    view.setInt32(1028, params.outputRate, true);
    view.setInt32(1032, params.filter, true);
    return raw.resampleContextShape(1024);
  },
}));
