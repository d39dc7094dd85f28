// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings } from './common.js';
import encodedBytes from './pooling_peaks.wasm';

export interface PoolingPeaksBindings extends CommonBindings {
  findPeaks(kernelSize: number, threshold: number, maxPeaks: number): number;
}

/** @internal */
export const poolingPeaksModule = /* @__PURE__ */ defineModule<PoolingPeaksBindings>(encodedBytes);
