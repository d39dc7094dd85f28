import { dequantizeLinear, type ImageLike, imageToTensor, quantizeLinear, type Tensor, tensor } from 'tensorlane';

export type QuantizedDType = (typeof DTYPES)[number];

export const DTYPES = ['int16', 'int8', 'int4'] as const;

/** Pixels from −1 to 1. */
export function prepareImage(image: ImageLike) {
  return imageToTensor(image, { maxEdge: 480, layout: 'NHWC', mean: 0.5, std: 0.5 });
}

export function createDampedSine() {
  return tensor(Float32Array.from({ length: 4000 }, (_, i) => Math.exp(-i / 1300) * Math.sin(i / 110)));
}

/** Quantizes the range from −`limit` to `limit`, and dequantizes the result. */
export function runRoundTrip(x: Tensor<'float32'>, dtype: QuantizedDType, limit: number) {
  const scale = limit / { int16: 32767, int8: 127, int4: 7 }[dtype];
  const quantized = quantizeLinear(x, { scale, dtype });
  return { quantized, restored: dequantizeLinear(quantized, { scale }) };
}

export function computeMaxError(original: Float32Array, restored: Float32Array): number {
  return original.reduce((maxError, value, i) => Math.max(maxError, Math.abs(restored[i] - value)), 0);
}
