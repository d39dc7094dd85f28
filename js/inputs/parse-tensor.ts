// Normalizes every accepted form of tensor to `{ dtype, shape, data }`.
import { getClassName, getLength } from '../core/array-fields.js';
import {
  DTYPES,
  type DType,
  getStorageDType,
  getStoredLength,
  type StoredDType,
  type TypedArray,
} from '../core/dtype.js';
import { createRangeError, createTypeError, describeValue, formatList } from '../core/errors.js';
import { isListed, parseShape } from '../core/guards.js';
import { countElements, MAX_ELEMENTS, type TensorFields } from '../core/tensor.js';
import { createView, getArrayDType, isDetached } from '../core/typed-array.js';
import type { Out } from '../runtime/call.js';
import { ensureDType } from './convert.js';
import { flattenNested } from './nested.js';

type Fields = Partial<Record<'data' | 'shape' | 'dims' | 'dtype' | 'type' | 'stride' | 'strides' | 'offset', unknown>>;

/** The `dtype` names of the ndarray packages that differ from ours. `array` and `generic` are plain arrays. */
const DTYPE_ALIASES: ReadonlyMap<unknown, DType | undefined> = /* @__PURE__ */ new Map([
  ['uint8_clamped', 'uint8'],
  ['uint8c', 'uint8'],
  ['buffer', 'uint8'],
  ['binary', 'uint8'],
  ['bigint64', 'int64'],
  ['biguint64', 'uint64'],
  ['array', undefined],
  ['generic', undefined],
]);

function parseDeclaredDType(op: string, name: string, value: unknown): DType | undefined {
  if (value === undefined || isListed(DTYPES, value)) return value as DType | undefined;
  if (DTYPE_ALIASES.has(value)) return DTYPE_ALIASES.get(value);
  throw createTypeError(op, `${name}.dtype`, 'a supported dtype', value);
}

function createMissingDataError(op: string, name: string, object: object, data: unknown): TypeError {
  if ('dataSync' in object) {
    return new TypeError(
      `${op}: ${name} is a TensorFlow.js tensor; pass { data: await ${name}.data(), shape: ${name}.shape }`,
    );
  }
  if ('bitmap' in object) {
    return new TypeError(`${op}: ${name} is a Jimp image; pass imageToTensor(${name}.bitmap)`);
  }
  return data === undefined
    ? createTypeError(op, name, 'a tensor, a typed array or nested arrays', object)
    : createTypeError(op, `${name}.data`, 'a typed array or an array', data);
}

/** The array itself, or a view of it in the storage class of `dtype`. */
function getReadableView(
  op: string,
  name: string,
  dtype: StoredDType,
  data: TypedArray,
  length = getLength(data),
): TypedArray {
  if (length === 0 && isDetached(data))
    throw new TypeError(`${op}: ${name} must be readable, received a detached or out-of-bounds array`);
  const needsView = dtype === 'float16' || (dtype === 'uint8' && getClassName(data) !== 'Uint8Array');
  return needsView ? createView(dtype, data) : data;
}

function validateStrides(op: string, name: string, shape: number[], strides: unknown[]): void {
  if (countElements(shape) === 0) return;
  // The stride of an axis of size 1 is never used.
  const contiguous = shape.every((size, axis) => size === 1 || strides[axis] === countElements(shape.slice(axis + 1)));
  if (contiguous && strides.length === shape.length) return;
  const received = strides
    .slice(0, shape.length + 1)
    .map((stride) => (typeof stride === 'number' ? stride : describeValue(stride)));
  throw createRangeError(
    op,
    name,
    'be contiguous and row-major',
    `strides ${formatList(received)} for shape ${formatList(shape)}`,
  );
}

function validateLength(op: string, name: string, dtype: DType, shape: number[], length: number): void {
  const expected = getStoredLength(dtype, countElements(shape));
  if (length !== expected)
    throw createRangeError(
      op,
      name,
      `have data of length ${expected} for shape ${formatList(shape)}`,
      `length ${length}`,
    );
}

/** Throws unless the fields of an ndarray describe a contiguous array. */
function validateLayout(op: string, name: string, shape: number[], stride: unknown, strides: unknown, offset: unknown) {
  if (Array.isArray(stride)) validateStrides(op, name, shape, stride);
  if (Array.isArray(strides)) validateStrides(op, name, shape, strides);
  if (typeof offset === 'number' && offset !== 0)
    throw createRangeError(op, name, 'be contiguous from offset 0', `offset ${offset}`);
}

function parsePlainData(op: string, name: string, data: unknown[], shape: number[], dtypeName: unknown): TensorFields {
  const declared = parseDeclaredDType(op, name, dtypeName);
  const flat = flattenNested(op, `${name}.data`, data, declared !== undefined);
  validateLength(op, name, flat.dtype, shape, flat.data.length);
  return ensureDType(op, `${name}.data`, { ...flat, shape }, declared ?? flat.dtype);
}

/** `data` and `dtypeName` are the fields that the caller has already read. */
function parseTensorObject(op: string, name: string, fields: Fields, data: unknown, dtypeName: unknown): TensorFields {
  const { shape: sizes = fields.dims, stride, strides, offset } = fields;
  const arrayDType = getArrayDType(data);
  if (arrayDType === undefined && !Array.isArray(data)) throw createMissingDataError(op, name, fields, data);
  // Building a string costs 20 ns, so the usual names are literals.
  const shape = parseShape(op, name === 'x' ? 'x.shape' : name === 'out' ? 'out.shape' : `${name}.shape`, sizes);
  if (stride !== undefined || strides !== undefined || offset !== undefined) {
    validateLayout(op, name, shape, stride, strides, offset);
  }
  if (arrayDType === undefined) return parsePlainData(op, name, data as unknown[], shape, dtypeName);

  let dtype: DType = arrayDType;
  if (dtypeName !== undefined && dtypeName !== arrayDType) {
    dtype = parseDeclaredDType(op, name, dtypeName) ?? arrayDType;
    if (dtype !== arrayDType && getStorageDType(dtype) !== arrayDType)
      throw createTypeError(op, `${name}.data`, `the array of dtype ${dtype}`, data);
  }
  const length = getLength(data as TypedArray);
  const array = getReadableView(op, name, arrayDType, data as TypedArray, length);
  validateLength(op, name, dtype, shape, length);
  return { dtype, shape, data: array };
}

/** A tensor of any form and dtype. The object and its shape are copies; a typed array is still the caller's. */
export function parseAnyTensor(op: string, name: string, value: unknown): TensorFields {
  const dtype = getArrayDType(value);
  if (dtype !== undefined) {
    const length = getLength(value as TypedArray);
    if (length > MAX_ELEMENTS) throw createRangeError(op, name, `have at most ${MAX_ELEMENTS} elements`, length);
    return { dtype, shape: [length], data: getReadableView(op, name, dtype, value as TypedArray, length) };
  }
  if (Array.isArray(value)) return flattenNested(op, name, value);
  if (typeof value !== 'object' || value === null)
    throw createTypeError(op, name, 'a tensor, a typed array or nested arrays', value);
  const { data, dtype: dtypeName = (value as Fields).type } = value as Fields;
  return parseTensorObject(op, name, value, data, dtypeName);
}

/** A tensor of any form, whose dtype is one of `dtypes`. */
export function parseTensor<D extends DType>(
  op: string,
  name: string,
  value: unknown,
  dtypes: readonly D[],
): TensorFields<D> {
  const tensor = parseAnyTensor(op, name, value);
  if (!isListed(dtypes, tensor.dtype)) {
    throw new TypeError(`${op}: ${name}'s dtype must be one of ${dtypes.join(', ')}, received ${tensor.dtype}`);
  }
  return tensor as TensorFields<D>;
}

/** The option `out`, for `run`, which checks it against the result. */
export function parseOut(op: string, value: unknown): Out | undefined {
  if (value === undefined) return undefined;
  const arrayDType = getArrayDType(value);
  if (arrayDType !== undefined)
    return {
      dtype: arrayDType,
      isDTypeInferred: true,
      data: getReadableView(op, 'out', arrayDType, value as TypedArray),
      array: value as TypedArray,
    };
  if (typeof value === 'object' && value !== null) {
    const { data, dtype = (value as Fields).type } = value as Fields;
    if (getClassName(data) !== undefined) {
      const tensor = parseTensorObject(op, 'out', value, data, dtype);
      return {
        dtype: tensor.dtype as StoredDType,
        isDTypeInferred: dtype === undefined,
        data: tensor.data as TypedArray,
        array: data as TypedArray,
      };
    }
  }
  throw createTypeError(op, 'out', 'a typed array, or a tensor that holds one', value);
}
