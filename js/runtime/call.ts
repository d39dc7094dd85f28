import type { StoredDType, TypedArray } from '../core/dtype.js';
import type { TensorFields } from '../core/tensor.js';
import type { Location } from './workspace-registry.js';

export type StoredTensor = TensorFields<StoredDType>;

/** What the C++ can request by index: a tensor, a number (float64, rank 0), a list of integers, or nothing. */
export type Operand = StoredTensor | number | number[] | undefined;

/** The caller's `out`. */
export interface Out {
  dtype: StoredDType;
  /** Without a declared dtype, a Uint8Array may also receive bool, int4 or uint4. */
  isDTypeInferred: boolean;
  /** A view of the storage class of `dtype`. */
  data: TypedArray;
  /** The caller's own array, which becomes the result's `data`. */
  array: TypedArray;
}

/** @internal One call into the C++. */
export interface Call {
  op: string;
  operands: readonly Operand[];
  /** The memory for result 0. */
  out: Out | undefined;
  /** By result index, the arrays that the C++ has written through the host. Each is allocated at its first write. */
  resultArrays: (TypedArray | undefined)[] | undefined;
  /** By operand index, for the operands that are in a workspace. */
  locations: (Location | undefined)[] | undefined;
  outLocation: Location | undefined;
}
