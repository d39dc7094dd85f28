export type { QuantizedDType, QuantizeOptions } from '../../inputs/quantization.js';
export {
  type DequantizeLinearOptions,
  type DynamicQuantization,
  dequantizeLinear,
  dynamicQuantizeLinear,
  type LinearDType,
  type QuantizeLinearOptions,
  quantizeLinear,
} from './linear.js';
export { type DequantizeOptions, dequantize, quantize } from './quantize.js';
export type { NumberOrTensor } from './scalar-io.js';
