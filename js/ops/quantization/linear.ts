import {
  FLOAT_DTYPES,
  type FloatDType,
  getDTypeCode,
  NUMERIC_DTYPES,
  STORED_DTYPES,
  type StoredDType,
} from '../../core/dtype.js';
import { parseInt32, parseOneOf } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { DTypeOf, OutOptions, TensorLike } from '../../core/tensor.js';
import { parseIntegerTensor } from '../../inputs/integers.js';
import { parseOut } from '../../inputs/parse-tensor.js';
import { quantizationLinearModule } from '../../prebuilt/quantization_linear.js';
import type { StoredTensor } from '../../runtime/call.js';
import { run, runOne } from '../../runtime/run.js';
import { type NumberOrTensor, parseNumberOrTensor, unwrapIfScalarInput } from './scalar-io.js';

/** The output dtypes of {@link quantizeLinear}. */
export type LinearDType = 'uint8' | 'int8' | 'uint16' | 'int16' | 'uint4' | 'int4';

/** Options of {@link dequantizeLinear}. */
export interface DequantizeLinearOptions<S = TensorLike | number, Z = TensorLike | number> extends OutOptions {
  /** One value, 1-D along `axis`, or with `blockSize` the tensor's shape with ceil(D / blockSize) on `axis`. */
  scale: S;
  /** One value, or of the same shapes as `scale`. Default 0. */
  zeroPoint?: Z | undefined;
  /** The axis along which the parameters change. Default 1. */
  axis?: number | undefined;
  /** The number of consecutive elements along `axis` that share their parameters. Absent or 0 for no blocks. */
  blockSize?: number | undefined;
}

/** Options of {@link quantizeLinear}. */
export interface QuantizeLinearOptions<D extends LinearDType = LinearDType, Z = TensorLike | number>
  extends DequantizeLinearOptions<TensorLike | number, Z> {
  /** The result's dtype. By default that of an integer tensor passed as `zeroPoint`, or else `'uint8'`. */
  dtype?: D | undefined;
}

/** The result of {@link dynamicQuantizeLinear}. */
export interface DynamicQuantization<X = TensorLike> {
  values: NumberOrTensor<X, 'uint8'>;
  scale: number;
  zeroPoint: number;
}

type DefaultDType<Z> = Z extends number | readonly unknown[] ? 'uint8' : DTypeOf<Z, LinearDType>;
type DequantizedDType<S> = S extends number
  ? 'float32'
  : DTypeOf<S> extends infer D
    ? D extends 'float16'
      ? D
      : 'float32'
    : never;

const LINEAR_DTYPES: readonly LinearDType[] = ['uint8', 'int8', 'uint16', 'int16', 'uint4', 'int4'];
const DEQUANTIZE_DTYPES: readonly StoredDType[] = ['uint8', 'int8', 'uint16', 'int16', 'uint4', 'int4', 'int32'];
const DEQUANTIZE_OPTIONS = ['scale', 'zeroPoint', 'axis', 'blockSize', 'out'] as const;
const QUANTIZE_OPTIONS = ['scale', 'zeroPoint', 'axis', 'blockSize', 'dtype', 'out'] as const;

function parseZeroPoints(op: string, value: unknown): StoredTensor | number {
  return typeof value === 'object'
    ? parseIntegerTensor(op, 'zeroPoint', value, STORED_DTYPES)
    : parseInt32(op, 'zeroPoint', value);
}

function getDefaultDType(op: string, rawZeroPoint: unknown, zeroPoints: StoredTensor | number): LinearDType {
  if (typeof zeroPoints === 'number') return 'uint8';
  const { dtype } = zeroPoints;
  if (LINEAR_DTYPES.includes(dtype as LinearDType)) return dtype as LinearDType;
  if (Array.isArray(rawZeroPoint) || FLOAT_DTYPES.includes(dtype as FloatDType)) return 'uint8';
  throw new TypeError(
    `${op}: dtype is required unless zeroPoint is one of ${LINEAR_DTYPES.join(', ')}, received ${dtype}`,
  );
}

/**
 * ONNX QuantizeLinear: x / scale in float32, rounded with ties to even, plus the zero point, saturated.
 * Per tensor, per axis or in blocks. NaN gives the zero point.
 *
 * @example
 * quantizeLinear([[1, 2], [3, 4]], { scale: [0.5, 2], axis: 0, dtype: 'int8' }).data; // Int8Array [2, 4, 2, 2]
 */
export function quantizeLinear<
  X extends TensorLike | number,
  Z extends TensorLike | number = number,
  D extends LinearDType = DefaultDType<Z>,
>(x: X, options: QuantizeLinearOptions<D, Z>): NumberOrTensor<X, NoInfer<D>> {
  const op = 'quantizeLinear';
  const input = parseNumberOrTensor(op, 'x', x, NUMERIC_DTYPES);
  const { scale, zeroPoint = 0, axis = 1, blockSize = 0, dtype, out } = parseOptions(op, options, QUANTIZE_OPTIONS);
  const scales = parseNumberOrTensor(op, 'scale', scale, FLOAT_DTYPES);
  const zeroPoints = parseZeroPoints(op, zeroPoint);
  const parsedAxis = parseInt32(op, 'axis', axis);
  const parsedBlockSize = parseInt32(op, 'blockSize', blockSize);
  const dtypeCode = getDTypeCode(
    dtype === undefined ? getDefaultDType(op, zeroPoint, zeroPoints) : parseOneOf(op, 'dtype', dtype, LINEAR_DTYPES),
  );
  return unwrapIfScalarInput(
    op,
    x,
    runOne(
      op,
      quantizationLinearModule,
      [input, scales, zeroPoints],
      (native) => native.quantizeLinear(parsedAxis, parsedBlockSize, dtypeCode),
      parseOut(op, out),
    ),
  );
}

/**
 * ONNX DequantizeLinear: float32(q − zeroPoint) · scale, as float32, or as float16 where `scale` is float16.
 * q has a dtype of {@link quantizeLinear} or int32. Plain numbers are treated as int32.
 *
 * @example
 * dequantizeLinear(Int8Array.of(-2, 3), { scale: [0.5, 2], axis: 0 }).data; // Float32Array [-1, 6]
 */
export function dequantizeLinear<X extends TensorLike | number, S extends TensorLike | number>(
  q: X,
  options: DequantizeLinearOptions<S>,
): NumberOrTensor<X, DequantizedDType<S>> {
  const op = 'dequantizeLinear';
  const isUntyped = typeof q === 'number' || Array.isArray(q);
  const input = parseNumberOrTensor(op, 'q', q, isUntyped ? NUMERIC_DTYPES : DEQUANTIZE_DTYPES);
  const { scale, zeroPoint = 0, axis = 1, blockSize = 0, out } = parseOptions(op, options, DEQUANTIZE_OPTIONS);
  const operands = [input, parseNumberOrTensor(op, 'scale', scale, FLOAT_DTYPES), parseZeroPoints(op, zeroPoint)];
  const parsedAxis = parseInt32(op, 'axis', axis);
  const parsedBlockSize = parseInt32(op, 'blockSize', blockSize);
  const dtypeCode = getDTypeCode(isUntyped ? 'int32' : (input as StoredTensor).dtype);
  return unwrapIfScalarInput(
    op,
    q,
    runOne(
      op,
      quantizationLinearModule,
      operands,
      (native) => native.dequantizeLinear(parsedAxis, parsedBlockSize, dtypeCode),
      parseOut(op, out),
    ),
  );
}

/**
 * ONNX DynamicQuantizeLinear: quantizes to uint8 with the scale and zero point that span x's range and 0.
 * NaN or ±Infinity is a RangeError.
 *
 * @example
 * dynamicQuantizeLinear([-10, 0, 500]); // values [0, 5, 255], scale 2, zeroPoint 5
 */
export function dynamicQuantizeLinear<X extends TensorLike | number>(x: X): DynamicQuantization<X> {
  const op = 'dynamicQuantizeLinear';
  const [values, { data }] = run(
    op,
    quantizationLinearModule,
    [parseNumberOrTensor(op, 'x', x, NUMERIC_DTYPES)],
    (native) => native.dynamicQuantizeLinear(),
  );
  return { values: unwrapIfScalarInput(op, x, values), scale: data[0] as number, zeroPoint: data[1] as number };
}
