import { DTYPE_NAMES, getDTypeCode } from '../prebuilt/common.js';

/** `Float32Array<ArrayBuffer>` and the like, in a form that TypeScript before 5.7 also reads. */
type ArrayOf<Class extends { of(): unknown }> = ReturnType<Class['of']>;

/** `Float16Array`, or where the TypeScript `lib` setting does not declare it, the type that ONNX Runtime uses for it. */
type Float16Data = typeof globalThis extends { Float16Array: { of(): infer Declared } }
  ? Declared
  : ArrayOf<typeof Uint16Array>;

/** The array that holds each dtype's data. */
export interface DataTypes {
  float32: ArrayOf<typeof Float32Array>;
  float64: ArrayOf<typeof Float64Array>;
  float16: Float16Data;
  int8: ArrayOf<typeof Int8Array>;
  uint8: ArrayOf<typeof Uint8Array>;
  int16: ArrayOf<typeof Int16Array>;
  uint16: ArrayOf<typeof Uint16Array>;
  int32: ArrayOf<typeof Int32Array>;
  uint32: ArrayOf<typeof Uint32Array>;
  int64: ArrayOf<typeof BigInt64Array>;
  uint64: ArrayOf<typeof BigUint64Array>;
  /** 0 and 1. */
  bool: ArrayOf<typeof Uint8Array>;
  /** Two values per byte, low nibble first. */
  int4: ArrayOf<typeof Uint8Array>;
  /** Two values per byte, low nibble first. */
  uint4: ArrayOf<typeof Uint8Array>;
  string: string[];
}

/** The type of a tensor's elements. */
export type DType = keyof DataTypes;
/** Every dtype that a typed array holds. */
export type StoredDType = Exclude<DType, 'string'>;
/** Every dtype but string, int4 and uint4. */
export type NumericDType = Exclude<StoredDType, 'int4' | 'uint4'>;
/** The floating-point dtypes. */
export type FloatDType = 'float16' | 'float32' | 'float64';
/** The typed arrays that hold tensors. */
export type TypedArray = DataTypes[StoredDType];

/** @internal */
export interface TypedArrayConstructor {
  new (length: number): TypedArray;
  new (values: TypedArray): TypedArray;
  new (buffer: ArrayBufferLike, byteOffset?: number, length?: number): TypedArray;
  readonly BYTES_PER_ELEMENT: number;
}

const STORAGE_ARRAY_TYPES = {
  float32: Float32Array,
  float64: Float64Array,
  float16: Uint16Array,
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
  bool: Uint8Array,
  int4: Uint8Array,
  uint4: Uint8Array,
} as unknown as Readonly<Record<StoredDType, TypedArrayConstructor>>;

/** @internal */
export function isPacked(dtype: DType): dtype is 'int4' | 'uint4' {
  return dtype === 'int4' || dtype === 'uint4';
}

/** @internal */
export const DTYPES: readonly DType[] = DTYPE_NAMES;
/** @internal Indexed by dtype code, since string comes last. */
export const STORED_DTYPES = DTYPES.filter((dtype) => dtype !== 'string') as readonly StoredDType[];
/** @internal */
export const NUMERIC_DTYPES = STORED_DTYPES.filter((dtype) => !isPacked(dtype)) as readonly NumericDType[];
/** @internal */
export const FLOAT_DTYPES: readonly FloatDType[] = ['float32', 'float64', 'float16'];

const STORAGE_ARRAY_TYPES_BY_CODE = STORED_DTYPES.map((dtype) => STORAGE_ARRAY_TYPES[dtype]);

const ELEMENT_SHIFTS_BY_CODE = Uint8Array.from(STORAGE_ARRAY_TYPES_BY_CODE, (Type) =>
  Math.log2(Type.BYTES_PER_ELEMENT),
);

/** @internal */
export { getDTypeCode };

/** @internal log2 of the bytes in one stored element. */
export function getElementShift(dtypeCode: number): number {
  return ELEMENT_SHIFTS_BY_CODE[dtypeCode];
}

/**
 * @internal The class through which a dtype's data is copied. For float16 that is Uint16Array, which preserves NaN
 * payloads and exists in every engine.
 */
export function getStorageArrayType(dtypeCode: number): TypedArrayConstructor {
  return STORAGE_ARRAY_TYPES_BY_CODE[dtypeCode];
}

/** @internal The length of the array that holds `count` values. */
export function getStoredLength(dtype: DType, count: number): number {
  return isPacked(dtype) ? Math.ceil(count / 2) : count;
}

/** @internal The dtype of {@link getStorageArrayType}'s class. */
export function getStorageDType(dtype: DType): DType {
  if (dtype === 'float16') return 'uint16';
  return dtype === 'bool' || isPacked(dtype) ? 'uint8' : dtype;
}
