import { getDTypeCode, NUMERIC_DTYPES } from '../../core/dtype.js';
import { parseInt32, parseNumber, parseOneOf } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { OutOptions, TensorLike } from '../../core/tensor.js';
import { parseOut } from '../../inputs/parse-tensor.js';
import { QUANTIZED_DTYPES, type QuantizedDType, type QuantizeOptions } from '../../inputs/quantization.js';
import { quantizationModule } from '../../prebuilt/quantization.js';
import { runOne } from '../../runtime/run.js';
import { type NumberOrTensor, parseNumberOrTensor, unwrapIfScalarInput } from './scalar-io.js';

/** Options of {@link dequantize}. */
export interface DequantizeOptions extends OutOptions {
  /** The quantization step: finite in float32. */
  scale: number;
  /** The quantized value that represents 0: any int32. Default 0. */
  zeroPoint?: number | undefined;
  /** The dtype whose range must contain q's values. By default q's dtype; required for plain numbers. */
  dtype?: QuantizedDType | undefined;
}

const OPTIONS = ['scale', 'zeroPoint', 'dtype', 'out'] as const;

/**
 * Quantizes floats to integers, as Arm NN does: x / scale in float32, rounded with ties away from zero, plus the zero
 * point, saturated. NaN gives the zero point. For ONNX models, use {@link quantizeLinear}.
 *
 * @example
 * quantize([0.25, -1, 99], { scale: 0.5, zeroPoint: 128, dtype: 'uint8' }).data; // Uint8Array [129, 126, 255]
 */
export function quantize<X extends TensorLike | number, D extends QuantizedDType>(
  x: X,
  options: QuantizeOptions<D>,
): NumberOrTensor<X, D> {
  const op = 'quantize';
  const input = parseNumberOrTensor(op, 'x', x, NUMERIC_DTYPES);
  const { scale, zeroPoint = 0, dtype, out } = parseOptions(op, options, OPTIONS);
  const parsedScale = parseNumber(op, 'scale', scale);
  const parsedZeroPoint = parseInt32(op, 'zeroPoint', zeroPoint);
  const dtypeCode = getDTypeCode(parseOneOf(op, 'dtype', dtype, QUANTIZED_DTYPES));
  return unwrapIfScalarInput(
    op,
    x,
    runOne(
      op,
      quantizationModule,
      [input],
      (native) => native.quantize(parsedScale, parsedZeroPoint, dtypeCode),
      parseOut(op, out),
    ),
  );
}

/**
 * Dequantizes integers to float32, as Arm NN does: float32(q − zeroPoint) · scale.
 *
 * @example
 * dequantize(Uint8Array.of(0, 128, 255), { scale: 0.5, zeroPoint: 128 }).data; // Float32Array [-64, 0, 63.5]
 */
export function dequantize<X extends TensorLike | number>(
  q: X,
  options: DequantizeOptions,
): NumberOrTensor<X, 'float32'> {
  const op = 'dequantize';
  const input = parseNumberOrTensor(op, 'q', q, NUMERIC_DTYPES);
  const { scale, zeroPoint = 0, dtype, out } = parseOptions(op, options, OPTIONS);
  const parsedScale = parseNumber(op, 'scale', scale);
  const parsedZeroPoint = parseInt32(op, 'zeroPoint', zeroPoint);
  const inputDType = typeof input === 'number' ? 'float64' : input.dtype;
  if (dtype === undefined && !QUANTIZED_DTYPES.includes(inputDType as QuantizedDType)) {
    throw new TypeError(
      `${op}: dtype is required unless q is one of ${QUANTIZED_DTYPES.join(', ')}, received q of ${inputDType}`,
    );
  }
  const dtypeCode = getDTypeCode(dtype === undefined ? inputDType : parseOneOf(op, 'dtype', dtype, QUANTIZED_DTYPES));
  return unwrapIfScalarInput(
    op,
    q,
    runOne(
      op,
      quantizationModule,
      [input],
      (native) => native.dequantize(parsedScale, parsedZeroPoint, dtypeCode),
      parseOut(op, out),
    ),
  );
}
