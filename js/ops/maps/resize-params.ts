import { parseBoolean, parseInt32 } from '../../core/guards.js';
import type { OutOptions } from '../../core/tensor.js';
import { type ImageTransform, parseTransform } from '../../inputs/transform.js';
import type { ResizeParams } from '../../prebuilt/resize.js';

/** The options that `resize` and `resizeArgMax` share. Either `transform` or both sizes are required. */
export interface ResizeSizeOptions extends OutOptions {
  /** The result's width, at least 1. With `transform`, the default is the image's. */
  width?: number | undefined;
  /** The result's height, at least 1. With `transform`, the default is the image's. */
  height?: number | undefined;
  /** PyTorch's `align_corners`: whether the corner pixels' centers are aligned, not their edges. Default false. */
  alignCorners?: boolean | undefined;
  /**
   * The `transform` of `imageToTensor`'s result. The input then covers the model's input, at any resolution, and the
   * result covers the original image, so letterbox padding and crops are undone.
   */
  transform?: ImageTransform | undefined;
}

export function parseResizeParams(
  op: string,
  { width, height, alignCorners = false, transform }: ResizeSizeOptions,
): ResizeParams {
  const parsed = transform === undefined ? undefined : parseTransform(op, transform);
  return {
    transform: parsed,
    width: parsed && width === undefined ? parsed.x.imageSize : parseInt32(op, 'width', width),
    height: parsed && height === undefined ? parsed.y.imageSize : parseInt32(op, 'height', height),
    alignCorners: parseBoolean(op, 'alignCorners', alignCorners),
  };
}
