import { copyArray, getLength } from '../../core/array-fields.js';
import { getDTypeCode, NUMERIC_DTYPES, type NumericDType, type TypedArray } from '../../core/dtype.js';
import { createRangeError, createTypeError, formatList } from '../../core/errors.js';
import { parseEnum, parseInt32, parseOneOf } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import { countElements, type DTypeOf, MAX_ELEMENTS, type Tensor, type TensorLike } from '../../core/tensor.js';
import { createView, getArrayDType } from '../../core/typed-array.js';
import { convert } from '../../inputs/convert.js';
import { parseTensor } from '../../inputs/parse-tensor.js';
import { PAD_SIDE_NAMES, windowsModule } from '../../prebuilt/windows.js';
import { allocateZeros } from '../../runtime/results.js';
import { run } from '../../runtime/run.js';
import { parsePadValue } from './options.js';

/** Options of {@link padBatch}. */
export interface PadBatchOptions<D extends NumericDType = NumericDType, M extends NumericDType = NumericDType> {
  /** The pad value, which an integer dtype must hold exactly. Default 0. */
  value?: number | bigint | boolean | undefined;
  /** The length to pad to. A longer sequence is a RangeError. Default: the longest sequence's. */
  length?: number | undefined;
  /** Where the padding goes. Default `'right'`. */
  side?: 'right' | 'left' | undefined;
  /** The values' dtype, to which each sequence is cast. Default: the one that the sequences share. */
  dtype?: D | undefined;
  /** The mask's dtype. Default `'int32'`. */
  maskDtype?: M | undefined;
}

/** The result of {@link padBatch}. */
export interface PaddedBatch<D extends NumericDType = NumericDType, M extends NumericDType = NumericDType> {
  /** `[N, length, …]` */
  values: Tensor<D>;
  /** `[N]`: each sequence's unpadded length. */
  lengths: Tensor<'int32'>;
  /** `[N, length]`: 1 at a sequence's items, and 0 at padding. */
  mask: Tensor<M>;
}

/** A plain array of numbers is kept as it is, and its elements are validated when they are copied. */
type SequenceData = TypedArray | readonly unknown[];

interface Batch {
  sequences: SequenceData[];
  dtypes: NumericDType[];
  lengths: Int32Array<ArrayBuffer>;
  /** The shape after the first axis. */
  itemShape: number[];
  maxLength: number;
}

const OP = 'padBatch';
const OPTIONS = ['value', 'length', 'side', 'dtype', 'maskDtype'] as const;
const SCALAR_ITEM: number[] = [];
/** Plain arrays are converted together, about this many elements at a time: one call each would dominate. */
const CONVERSION_LENGTH = 8192;

function isSameShape(a: number[], b: number[]): boolean {
  return a.length === b.length && a.every((size, axis) => size === b[axis]);
}

function parseSequences(inputs: unknown): Batch {
  if (!Array.isArray(inputs)) throw createTypeError(OP, 'sequences', 'an array of tensors', inputs);
  const count = inputs.length;
  if (count > MAX_ELEMENTS) throw createRangeError(OP, 'sequences', `have length at most ${MAX_ELEMENTS}`, count);
  const lengths = allocateZeros(OP, getDTypeCode('int32'), count) as Int32Array<ArrayBuffer>;
  const batch: Batch = { sequences: [], dtypes: [], lengths, itemShape: SCALAR_ITEM, maxLength: 0 };
  let firstIndex = -1;
  for (let i = 0; i < count; i++) {
    const input: unknown = inputs[i];
    let data = input as SequenceData;
    let dtype = getArrayDType(input) as NumericDType | undefined;
    let length = dtype ? getLength(data as TypedArray) : 0;
    let itemShape = SCALAR_ITEM;
    if (Array.isArray(input) && (input.length === 0 || typeof input[0] === 'number') && input.length <= MAX_ELEMENTS) {
      dtype = 'float64';
      length = input.length;
    } else if (!dtype || dtype === 'float16' || length === 0 || length > MAX_ELEMENTS) {
      const tensor = parseTensor(OP, `sequences[${i}]`, input, NUMERIC_DTYPES);
      if (tensor.shape.length === 0) throw createRangeError(OP, `sequences[${i}]`, 'have rank at least 1', 'shape []');
      ({ dtype, data } = tensor);
      length = tensor.shape[0];
      if (tensor.shape.length > 1) itemShape = tensor.shape.slice(1);
    }
    batch.sequences.push(data);
    batch.dtypes.push(dtype);
    lengths[i] = length;
    if (length > batch.maxLength) batch.maxLength = length;
    // A sequence of shape [0] is compatible with any item shape.
    if (length === 0 && itemShape === SCALAR_ITEM) continue;
    if (firstIndex < 0) {
      firstIndex = i;
      batch.itemShape = itemShape;
    } else if (itemShape !== batch.itemShape && !isSameShape(itemShape, batch.itemShape)) {
      const shapes = `shapes ${formatList([length, ...itemShape])} and ${formatList([lengths[firstIndex], ...batch.itemShape])}`;
      throw createRangeError(OP, `sequences[${i}]`, `match sequences[${firstIndex}] after the first axis`, shapes);
    }
  }
  return batch;
}

/** The dtype that the sequences share. An empty plain array has none. */
function getCommonDType({ sequences, dtypes, lengths }: Batch): NumericDType {
  let common: NumericDType | undefined;
  for (let i = 0; i < dtypes.length; i++) {
    if (lengths[i] === 0 && Array.isArray(sequences[i])) continue;
    common ??= dtypes[i];
    if (dtypes[i] !== common) {
      throw new TypeError(
        `${OP}: sequences[${i}] must have the others' dtype, ${common}, unless dtype is given, received ${dtypes[i]}`,
      );
    }
  }
  return common ?? 'float64';
}

function copyNumbers(
  destination: Float64Array,
  offset: number,
  list: readonly unknown[],
  length: number,
  index: number,
) {
  for (let i = 0; i < length; i++) {
    const value = list[i];
    if (typeof value !== 'number') {
      // This throws the error of any other op for such an array, unless a getter has changed it.
      parseTensor(OP, `sequences[${index}]`, list, NUMERIC_DTYPES);
      throw createTypeError(OP, `sequences[${index}][${i}]`, 'a number', value);
    }
    destination[offset + i] = value;
  }
}

/** Copies each sequence into its row of `values`, which is in the storage class of `dtype`. */
function copySequences(batch: Batch, values: TypedArray, dtype: NumericDType, width: number, padsLeft: boolean): void {
  const { sequences, dtypes, lengths } = batch;
  const itemLength = countElements(batch.itemShape);
  const getOffset = (index: number) => (index * width + (padsLeft ? width - lengths[index] : 0)) * itemLength;
  const convertToStorage = (data: TypedArray, sourceDType: NumericDType) =>
    createView(
      dtype,
      convert(OP, { dtype: sourceDType, shape: [getLength(data)], data }, dtype, undefined, windowsModule).data,
    );

  const plainIndices: number[] = [];
  for (let i = 0; i < sequences.length; i++) {
    if (lengths[i] === 0) continue;
    if (Array.isArray(sequences[i])) {
      if (dtype === 'float64')
        copyNumbers(values as Float64Array, getOffset(i), sequences[i] as unknown[], lengths[i], i);
      else plainIndices.push(i);
      continue;
    }
    const data = sequences[i] as TypedArray;
    if (getLength(data) !== lengths[i] * itemLength) {
      throw new RangeError(`${OP}: sequences[${i}] was detached or resized during the call`);
    }
    if (dtypes[i] !== dtype) copyArray(values, convertToStorage(data, dtypes[i]), getOffset(i));
    else copyArray(values, dtype === 'float16' ? createView(dtype, data) : data, getOffset(i));
  }

  for (let begin = 0, end = 0; begin < plainIndices.length; begin = end) {
    let totalLength = 0;
    while (end < plainIndices.length && totalLength < CONVERSION_LENGTH) totalLength += lengths[plainIndices[end++]];
    const numbers = allocateZeros(OP, getDTypeCode('float64'), totalLength) as Float64Array<ArrayBuffer>;
    for (let i = begin, offset = 0; i < end; offset += lengths[plainIndices[i++]]) {
      const index = plainIndices[i];
      copyNumbers(numbers, offset, sequences[index] as unknown[], lengths[index], index);
    }
    const converted = convertToStorage(numbers, 'float64');
    for (let i = begin, offset = 0; i < end; offset += lengths[plainIndices[i++]]) {
      const index = plainIndices[i];
      copyArray(values, createView(dtype, converted, offset, lengths[index]), getOffset(index));
    }
  }
}

/**
 * Stacks numeric sequences of different lengths into one padded tensor, with their lengths and a mask.
 *
 * @example
 * const { values, mask } = padBatch([[7, 8], [9]], { dtype: 'int32' });
 * values.data; // Int32Array [7, 8, 9, 0]
 * mask.data; // Int32Array [1, 1, 1, 0]
 */
export function padBatch<
  X extends TensorLike,
  D extends NumericDType = DTypeOf<X, NumericDType>,
  M extends NumericDType = 'int32',
>(sequences: readonly X[], options?: PadBatchOptions<D, M>): PaddedBatch<NoInfer<D>, NoInfer<M>> {
  const {
    value = 0,
    length,
    side = 'right',
    dtype: requestedDType,
    maskDtype = 'int32',
  } = parseOptions(OP, options, OPTIONS);
  const batch = parseSequences(sequences);
  const dtype =
    requestedDType === undefined ? getCommonDType(batch) : parseOneOf(OP, 'dtype', requestedDType, NUMERIC_DTYPES);
  const width = length === undefined ? batch.maxLength : parseInt32(OP, 'length', length);
  const sideCode = parseEnum(OP, 'side', side, PAD_SIDE_NAMES);
  const maskCode = getDTypeCode(parseOneOf(OP, 'maskDtype', maskDtype, NUMERIC_DTYPES));
  const lengths: Tensor<'int32'> = { dtype: 'int32', shape: [batch.lengths.length], data: batch.lengths };
  const [values, mask] = run(
    OP,
    windowsModule,
    [lengths, batch.itemShape, parsePadValue(OP, 'value', value, dtype)],
    (native) => native.createPaddedBatch(width, sideCode, getDTypeCode(dtype), maskCode),
  );
  copySequences(
    batch,
    dtype === 'float16' ? createView(dtype, values.data) : values.data,
    dtype,
    width,
    side === 'left',
  );
  return { values, lengths, mask } as PaddedBatch<D, M>;
}
