// The options that `quantize` and `imageToTensor` share.
import type { OutOptions } from '../core/tensor.js';

/** The dtypes of `quantize` and `dequantize`. */
export type QuantizedDType = 'uint8' | 'int8' | 'int16' | 'int32';

/** Options of `quantize`. */
export interface QuantizeOptions<D extends QuantizedDType = QuantizedDType> extends OutOptions {
  /** The quantization step: finite and non-zero in float32. */
  scale: number;
  /** The quantized value that represents 0: any int32. Default 0. */
  zeroPoint?: number | undefined;
  /** The result's dtype. */
  dtype: D;
}

export const QUANTIZED_DTYPES: readonly QuantizedDType[] = ['uint8', 'int8', 'int16', 'int32'];
