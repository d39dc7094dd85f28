// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings } from './common.js';
import encodedBytes from './ctc_arpa.wasm';

export interface CtcArpaBindings extends CommonBindings {
  planArpa(): number;
  parseArpa(): number;
  scoreWords(): number;
}

/** @internal */
export const ctcArpaModule = /* @__PURE__ */ defineModule<CtcArpaBindings>(encodedBytes);
