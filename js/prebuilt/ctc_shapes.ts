// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings } from './common.js';
import encodedBytes from './ctc_shapes.wasm';

export interface CtcShapesBindings extends CommonBindings {
  ctcGreedyDecodeShapes(): number;
}

/** @internal */
export const ctcShapesModule = /* @__PURE__ */ defineModule<CtcShapesBindings>(encodedBytes);
