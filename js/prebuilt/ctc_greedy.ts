// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings } from './common.js';
import encodedBytes from './ctc_greedy.wasm';

export interface CtcGreedyBindings extends CommonBindings {
  ctcGreedyDecode(blankIndex: number, mergeRepeated: boolean): number;
}

/** @internal */
export const ctcGreedyModule = /* @__PURE__ */ defineModule<CtcGreedyBindings>(encodedBytes);
