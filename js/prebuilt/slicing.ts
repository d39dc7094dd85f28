// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings } from './common.js';
import encodedBytes from './slicing.wasm';

export interface SlicingBindings extends CommonBindings {
  slice(): number;
  concat(inputCount: number, axis: number): number;
}

/** @internal */
export const slicingModule = /* @__PURE__ */ defineModule<SlicingBindings>(encodedBytes);
