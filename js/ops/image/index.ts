export type { ImageLike, PixelBuffer, PixelFormat, SharpOutput } from '../../inputs/image.js';
export { createImageProcessor, type ImageProcessor, type ProcessImageOptions } from './image-processor.js';
export { imageToTensor } from './image-to-tensor.js';
export { type RgbaImage, type TensorToImageOptions, tensorToImage } from './tensor-to-image.js';
export type { ImageCrop, ImageDType, ImageSize, ImageTensor, ImageToTensorOptions } from './types.js';
