import type { ImageLayout } from '../../inputs/image.js';
import type { StoredTensor } from '../../runtime/call.js';
import type { ImageTensor } from './types.js';

/** Builds the public result from the two results of `ImageToTensor` in cpp/ops/image/image_to_tensor.h. */
export function createImageTensor(results: StoredTensor[], image: ImageLayout, isNchw: boolean): ImageTensor {
  const { dtype, shape, data } = results[0];
  const scalesAndOffsets = results[1].data as Float64Array;
  const transform = {
    scaleX: scalesAndOffsets[0],
    scaleY: scalesAndOffsets[1],
    offsetX: scalesAndOffsets[2],
    offsetY: scalesAndOffsets[3],
    imageWidth: image.width,
    imageHeight: image.height,
    tensorWidth: shape[isNchw ? 3 : 2],
    tensorHeight: shape[isNchw ? 2 : 1],
  };
  return { dtype, shape, data, transform } as ImageTensor;
}
