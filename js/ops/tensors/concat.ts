import { getDTypeCode, NUMERIC_DTYPES, type NumericDType } from '../../core/dtype.js';
import { createRangeError, createTypeError } from '../../core/errors.js';
import { parseInt32 } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { DTypeOf, OutOptions, Tensor, TensorLike } from '../../core/tensor.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import { slicingModule } from '../../prebuilt/slicing.js';
import type { StoredTensor } from '../../runtime/call.js';
import { allocateZeros } from '../../runtime/results.js';
import { runOne } from '../../runtime/run.js';

/** Options of {@link concat}. */
export interface ConcatOptions extends OutOptions {
  /** The axis to join along. A negative axis counts from the end. Default 0. */
  axis?: number | undefined;
}

const OP = 'concat';
const OPTIONS = ['axis', 'out'] as const;

/** At least one tensor, all of one dtype. An empty plain array takes the others' dtype. */
function parseInputs(tensors: unknown): StoredTensor[] {
  if (!Array.isArray(tensors)) throw createTypeError(OP, 'tensors', 'an array of tensors', tensors);
  const count = tensors.length;
  if (count === 0) throw createRangeError(OP, 'tensors', 'have at least one tensor', 'length 0');
  const inputs: StoredTensor[] = [];
  let dtype: NumericDType | undefined;
  for (let i = 0; i < count; i++) {
    const value: unknown = tensors[i];
    const input = parseTensor(OP, `tensors[${i}]`, value, NUMERIC_DTYPES);
    inputs.push(input);
    if (Array.isArray(value) && input.data.length === 0) continue;
    dtype ??= input.dtype;
    if (input.dtype !== dtype) {
      throw new TypeError(`${OP}: tensors[${i}] must have the others' dtype, ${dtype}, received ${input.dtype}`);
    }
  }
  for (let i = 0; dtype && i < count; i++) {
    if (inputs[i].dtype !== dtype)
      inputs[i] = { dtype, shape: inputs[i].shape, data: allocateZeros(OP, getDTypeCode(dtype), 0) };
  }
  return inputs;
}

/**
 * Joins numeric tensors of one dtype along an axis (ONNX Concat). Their other axes must be equal.
 *
 * @example
 * concat([[[1], [2]], [[3], [4]]], { axis: 1 }).data; // Float64Array [1, 3, 2, 4]
 */
export function concat<X extends TensorLike>(
  tensors: readonly X[],
  options?: ConcatOptions,
): Tensor<DTypeOf<X, NumericDType>> {
  const inputs = parseInputs(tensors);
  const { axis = 0, out } = parseOptions(OP, options, OPTIONS);
  const parsedAxis = parseInt32(OP, 'axis', axis);
  return runOne(OP, slicingModule, inputs, (native) => native.concat(inputs.length, parsedAxis), parseOut(OP, out));
}
