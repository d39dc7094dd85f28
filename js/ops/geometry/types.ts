import type { DTypeOf } from '../../core/tensor.js';

/** The dtype of coordinates computed from the tensor `X`: float32, unless `X` is float64. */
export type CoordinateDType<X> = ToCoordinateDType<DTypeOf<X>>;

type ToCoordinateDType<D> = D extends 'float64' ? 'float64' : 'float32';
