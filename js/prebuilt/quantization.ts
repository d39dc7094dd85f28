// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings, DType, EnumCode } from './common.js';
import encodedBytes from './quantization.wasm';

export interface QuantizationBindings extends CommonBindings {
  quantize(scale: number, zeroPoint: number, dtype: EnumCode<DType>): number;
  dequantize(scale: number, zeroPoint: number, dtype: EnumCode<DType>): number;
}

/** @internal */
export const quantizationModule = /* @__PURE__ */ defineModule<QuantizationBindings>(encodedBytes);
