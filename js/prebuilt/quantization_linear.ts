// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings, DType, EnumCode } from './common.js';
import encodedBytes from './quantization_linear.wasm';

export interface QuantizationLinearBindings extends CommonBindings {
  quantizeLinear(axis: number, blockSize: number, dtype: EnumCode<DType>): number;
  dequantizeLinear(axis: number, blockSize: number, dtype: EnumCode<DType>): number;
  dynamicQuantizeLinear(): number;
}

/** @internal */
export const quantizationLinearModule = /* @__PURE__ */ defineModule<QuantizationLinearBindings>(encodedBytes);
