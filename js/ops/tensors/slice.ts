import { NUMERIC_DTYPES, type NumericDType } from '../../core/dtype.js';
import { isList, parseInt32List, parseOptionalInt32List } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import {
  type DTypeOf,
  MAX_ELEMENTS,
  MAX_RANK,
  type OutOptions,
  type Tensor,
  type TensorLike,
} from '../../core/tensor.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import { slicingModule } from '../../prebuilt/slicing.js';
import { runOne } from '../../runtime/run.js';

/** Options of {@link slice}. Each list has one entry per sliced axis. */
export interface SliceOptions extends OutOptions {
  /** The first indices. A negative index counts from the end, and one out of bounds is clamped. */
  starts: readonly number[];
  /** The exclusive last indices, resolved as `starts` are. */
  ends: readonly number[];
  /** The axes to slice. A negative axis counts from the end. Default: 0, 1, 2 and so on. */
  axes?: readonly number[] | undefined;
  /** Non-zero. A negative step reverses the axis. Default: 1 for each axis. */
  steps?: readonly number[] | undefined;
}

const OP = 'slice';
const OPTIONS = ['starts', 'ends', 'axes', 'steps', 'out'] as const;

/** Saturates to int32, which changes no result, because ONNX models write "to the end" as a huge index. */
function parseIndices(name: string, value: unknown): number[] {
  if (!isList(value) || value.length > MAX_RANK) return parseInt32List(OP, name, value);
  const indices: unknown[] = [];
  for (let i = 0; i < value.length && i < MAX_RANK; i++) {
    const index = value[i];
    indices.push(
      Number.isInteger(index) ? Math.max(-MAX_ELEMENTS - 1, Math.min(index as number, MAX_ELEMENTS)) : index,
    );
  }
  return parseInt32List(OP, name, indices);
}

/**
 * Copies a strided range of a numeric tensor (ONNX Slice).
 *
 * @example
 * slice([[1, 2, 3], [4, 5, 6]], { starts: [1], ends: [3], axes: [1] }).data; // Float64Array [2, 3, 5, 6]
 */
export function slice<X extends TensorLike>(x: X, options: SliceOptions): Tensor<DTypeOf<X, NumericDType>> {
  const input = parseTensor(OP, 'x', x, NUMERIC_DTYPES);
  const { starts, ends, axes, steps, out } = parseOptions(OP, options, OPTIONS);
  const operands = [
    input,
    parseIndices('starts', starts),
    parseIndices('ends', ends),
    parseOptionalInt32List(OP, 'axes', axes),
    parseOptionalInt32List(OP, 'steps', steps),
  ];
  return runOne(OP, slicingModule, operands, (native) => native.slice(), parseOut(OP, out));
}
