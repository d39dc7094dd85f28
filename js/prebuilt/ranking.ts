// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings } from './common.js';
import encodedBytes from './ranking.wasm';

export interface RankingBindings extends CommonBindings {
  argMax(axis: number, keepDims: boolean): number;
  topK(k: number, axis: number, largest: boolean): number;
}

/** @internal */
export const rankingModule = /* @__PURE__ */ defineModule<RankingBindings>(encodedBytes);
