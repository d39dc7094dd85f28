import type { FloatDType } from '../../core/dtype.js';
import type { DTypeOf, Tensor } from '../../core/tensor.js';

type Widened<D> = D extends 'float64' ? 'float64' : 'float32';

/** The dtype of the coordinates and scores that are decoded from an input: float32, unless the input is float64. */
export type DecodedDType<X> = Widened<DTypeOf<X, FloatDType>>;

/** K detections, by descending score. */
export interface Detections<D extends FloatDType = 'float32' | 'float64'> {
  /** `[K, 4]` as x1, y1, x2, y2, not clipped to the image. */
  boxes: Tensor<D>;
  /** `[K]` */
  scores: Tensor<D>;
  /** `[K]` */
  classes: Tensor<'int32'>;
  /** `[K]`: the anchor or query of each detection. */
  indices: Tensor<'int32'>;
}
