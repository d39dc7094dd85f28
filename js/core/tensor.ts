import type { DataTypes, DType } from './dtype.js';

/** A tensor whose `dtype` and `data` are typed independently. */
export interface TensorFields<D extends DType = DType> {
  dtype: D;
  shape: number[];
  data: DataTypes[D];
}

/** A row-major tensor, as every op returns it. Where `D` is a union, checking `dtype` narrows `data`. */
export type Tensor<D extends DType = DType> = { [Member in D]: TensorFields<Member> }[D];

/** One element's value. */
export type Scalar = number | bigint | boolean | string;

/** Any typed array, `Float16Array` and `Buffer` included. */
export type AnyTypedArray = ArrayBufferView & (ArrayLike<number> | ArrayLike<bigint>);

/** Rectangular nested arrays. */
export type NestedArray<T = Scalar> = readonly (T | NestedArray<T>)[];

/** A result, or a tensor of another library, such as ONNX Runtime or Transformers.js. */
export type TensorObject = {
  readonly data: AnyTypedArray | readonly unknown[];
  readonly dtype?: string | undefined;
  readonly type?: string | undefined;
} & ({ readonly shape: readonly number[] } | { readonly dims: readonly number[] });

/** Anything that an op takes as a tensor. */
export type TensorLike = TensorObject | AnyTypedArray | NestedArray<Scalar | AnyTypedArray>;

/** The option of every op that returns one tensor of a shape known beforehand. */
export interface OutOptions {
  /** A typed array or tensor of the result's type and length. The result's `data` is this memory. */
  out?: AnyTypedArray | TensorObject | undefined;
}

type Bare = Exclude<DType, 'float16' | 'bool' | 'int4' | 'uint4' | 'string'>;
type DTypesByClass = { [D in Bare as DataTypes[D][typeof Symbol.toStringTag]]: D } & {
  Uint8ClampedArray: 'uint8';
  Float16Array: 'float16';
};
type DTypeOfLeaves<A> =
  A extends NestedArray<number | (ArrayBufferView & ArrayLike<number>)>
    ? 'float64'
    : A extends NestedArray<string>
      ? 'string'
      : A extends NestedArray<bigint>
        ? 'int64'
        : A extends NestedArray<boolean>
          ? 'bool'
          : DType;
type DTypeOfArray<A> = A extends { readonly [Symbol.toStringTag]: infer Class extends keyof DTypesByClass }
  ? DTypesByClass[Class]
  : DTypeOfLeaves<A>;
type Named<N> = N extends DType ? N : DType;

/** The dtype that an input has, as far as its type tells, among those in `Allowed`. */
export type DTypeOf<X, Allowed extends DType = DType> = Allowed &
  (X extends { readonly dtype: infer N }
    ? Named<N>
    : X extends { readonly type: infer N }
      ? Named<N>
      : X extends { readonly data: infer A }
        ? DTypeOfArray<A>
        : DTypeOfArray<X>);

export const MAX_RANK = 8;
export const MAX_ELEMENTS = 2 ** 31 - 1;

export function countElements(shape: readonly number[]): number {
  let count = 1;
  for (let axis = 0; axis < shape.length; axis++) count *= shape[axis];
  return count;
}
