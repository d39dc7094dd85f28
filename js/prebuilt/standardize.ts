// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings } from './common.js';
import encodedBytes from './standardize.wasm';

export interface StandardizeBindings extends CommonBindings {
  standardize(axis: number, epsilon: number, variance: boolean): number;
}

/** @internal */
export const standardizeModule = /* @__PURE__ */ defineModule<StandardizeBindings>(encodedBytes);
