import type { OutOptions, Tensor } from '../../core/tensor.js';
import type { QuantizedDType, QuantizeOptions } from '../../inputs/quantization.js';
import type { ImageTransform } from '../../inputs/transform.js';

/** A size in pixels. */
export interface ImageSize {
  width: number;
  height: number;
}

/** A rectangle in pixels. Its edges may be fractional, and may lie outside the image. */
export interface ImageCrop extends ImageSize {
  /** The left edge. */
  x: number;
  /** The top edge. */
  y: number;
}

/** The dtypes of {@link imageToTensor} without `quantize`. */
export type ImageDType = 'float32' | 'float16' | 'uint8';

/** The result of {@link imageToTensor}. */
export type ImageTensor<D extends ImageDType | QuantizedDType = ImageDType | QuantizedDType> = Tensor<D> & {
  /** Maps image coordinates to tensor coordinates. The decoders take it to map their results back. */
  transform: ImageTransform;
};

/** Options of {@link imageToTensor}, in the order in which they apply. */
export interface ImageToTensorOptions<D extends ImageDType | QuantizedDType = ImageDType | QuantizedDType>
  extends OutOptions {
  /** The region to use. Its edges are rounded half up and clipped to the image. */
  crop?: ImageCrop | undefined;
  /** `[r, g, b]`, each 0 to 255, over which alpha is blended, or `'none'` to drop alpha. Default white. */
  background?: ArrayLike<number> | 'none' | undefined;
  /** The tensor's channels. `'gray'` is Pillow's L. Default `'rgb'`. */
  channels?: 'rgb' | 'bgr' | 'gray' | undefined;
  /** The resized width. By default it preserves the aspect ratio, or without `height`, is the image's width. */
  width?: number | undefined;
  /** The resized height, with the same default as `width`. */
  height?: number | undefined;
  /** `'contain'` pads and `'cover'` crops to preserve the aspect ratio. Both require both sides. Default `'stretch'`. */
  fit?: 'stretch' | 'contain' | 'cover' | undefined;
  /** How `'contain'` and `'cover'` align the image. Default `'center'`. */
  position?: 'center' | 'start' | undefined;
  /** The pixel value, 0 to 255, with which `'contain'` pads. Default 0. */
  padValue?: number | undefined;
  /** Instead of `width` and `height`: the size of the short side, as in torchvision's `Resize`. */
  shortestEdge?: number | undefined;
  /** Instead of `width` and `height`: shrinks the image if its long side exceeds this. */
  maxEdge?: number | undefined;
  /** Instead of `width` and `height`: resizes each side to the nearest multiple of this. */
  multipleOf?: number | undefined;
  /** Each filter is bit-exact with its reference. Default `'pillow-bilinear'`. */
  filter?: 'pillow-bilinear' | 'pillow-bicubic' | 'pillow-lanczos' | 'pillow-nearest' | 'opencv-linear' | undefined;
  /** Crops the center of the resized image, as torchvision's `CenterCrop` does. */
  centerCrop?: ImageSize | undefined;
  /** A value is (pixel · scale − mean) / std. Default 1/255. */
  scale?: number | undefined;
  /** A number, or one per tensor channel, in the tensor's order. Default 0. */
  mean?: number | ArrayLike<number> | undefined;
  /** A number, or one per tensor channel, in the tensor's order. Default 1. */
  std?: number | ArrayLike<number> | undefined;
  /** Pads the normalized values with zeros, on the right and at the bottom. */
  padTo?: ImageSize | undefined;
  /** `[1, C, H, W]` or `[1, H, W, C]`. Default `'NCHW'`. */
  layout?: 'NCHW' | 'NHWC' | undefined;
  /** `'uint8'` returns unnormalized pixels, and takes no `scale`, `mean` or `std`. Default `'float32'`. */
  dtype?: (D & ImageDType) | undefined;
  /** Instead of `dtype`: quantizes the float32 values as `quantize` does. */
  quantize?: Omit<QuantizeOptions<D & QuantizedDType>, 'out'> | undefined;
}
