// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings } from './common.js';
import encodedBytes from './scores.wasm';

export interface ScoresBindings extends CommonBindings {
  softmax(axis: number): number;
  logSoftmax(axis: number): number;
  sigmoid(): number;
}

/** @internal */
export const scoresModule = /* @__PURE__ */ defineModule<ScoresBindings>(encodedBytes);
