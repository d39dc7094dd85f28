// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings, DType, EnumCode } from './common.js';
import encodedBytes from './tensors.wasm';

export interface TensorsBindings extends CommonBindings {
  full(dtype: EnumCode<DType>): number;
}

/** @internal */
export const tensorsModule = /* @__PURE__ */ defineModule<TensorsBindings>(encodedBytes);
