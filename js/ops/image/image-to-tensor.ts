import { getDTypeCode } from '../../core/dtype.js';
import { quote } from '../../core/errors.js';
import { parseEnum, parseInt32, parseNumber, parseOneOf } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import { type ImageLike, parseImage } from '../../inputs/image.js';
import { parseOut } from '../../inputs/parse-tensor.js';
import type { QuantizedDType } from '../../inputs/quantization.js';
import {
  IMAGE_CHANNELS_NAMES,
  IMAGE_FILTER_NAMES,
  IMAGE_FIT_NAMES,
  IMAGE_POSITION_NAMES,
  IMAGE_TENSOR_LAYOUT_NAMES,
  type ImageGeometryOptions,
  imageModule,
  type PixelOptions,
} from '../../prebuilt/image.js';
import { run } from '../../runtime/run.js';
import { createImageTensor } from './image-tensor.js';
import {
  parseBackground,
  parseChannelValues,
  parseCrop,
  parseOptionalInt32,
  parseOptionalSize,
  parseQuantization,
} from './options.js';
import type { ImageDType, ImageTensor, ImageToTensorOptions } from './types.js';

const OPTIONS = [
  'width',
  'height',
  'filter',
  'mean',
  'std',
  'out',
  'fit',
  'position',
  'padValue',
  'crop',
  'background',
  'channels',
  'scale',
  'layout',
  'dtype',
  'quantize',
  'shortestEdge',
  'maxEdge',
  'multipleOf',
  'centerCrop',
  'padTo',
] as const;
const IMAGE_DTYPES = ['float32', 'float16', 'uint8'] as const;

function parseGeometryOptions(op: string, options: ImageToTensorOptions): ImageGeometryOptions {
  const { fit = 'stretch', position = 'center' } = options;
  return {
    crop: parseCrop(op, options.crop),
    width: parseOptionalInt32(op, 'width', options.width),
    height: parseOptionalInt32(op, 'height', options.height),
    fit: parseEnum(op, 'fit', fit, IMAGE_FIT_NAMES),
    position: parseEnum(op, 'position', position, IMAGE_POSITION_NAMES),
    shortestEdge: parseOptionalInt32(op, 'shortestEdge', options.shortestEdge),
    maxEdge: parseOptionalInt32(op, 'maxEdge', options.maxEdge),
    multipleOf: parseOptionalInt32(op, 'multipleOf', options.multipleOf),
    centerCrop: parseOptionalSize(op, 'centerCrop', options.centerCrop),
    padTo: parseOptionalSize(op, 'padTo', options.padTo),
  };
}

function parsePixelOptions(op: string, options: ImageToTensorOptions): PixelOptions {
  const { channels = 'rgb', filter = 'pillow-bilinear', padValue = 0, scale, layout = 'NCHW', dtype } = options;
  const parsed = {
    background: parseBackground(op, options.background),
    channels: parseEnum(op, 'channels', channels, IMAGE_CHANNELS_NAMES),
    filter: parseEnum(op, 'filter', filter, IMAGE_FILTER_NAMES),
    padValue: parseInt32(op, 'padValue', padValue),
    scale: scale === undefined ? undefined : parseNumber(op, 'scale', scale),
    mean: parseChannelValues(op, 'mean', options.mean),
    std: parseChannelValues(op, 'std', options.std),
    layout: parseEnum(op, 'layout', layout, IMAGE_TENSOR_LAYOUT_NAMES),
    dtype: getDTypeCode(dtype === undefined ? 'float32' : parseOneOf(op, 'dtype', dtype, IMAGE_DTYPES)),
    quantization: parseQuantization(op, options.quantize),
  };
  if (dtype && parsed.quantization) {
    throw new RangeError(
      `${op}: dtype and quantize are mutually exclusive (use quantize.dtype), received dtype ${quote(dtype)}`,
    );
  }
  return parsed;
}

/**
 * Crops, resizes and normalizes 8-bit pixels into a model's input, `[1, C, H, W]` by default. The resized pixels are
 * bit-exact with Pillow or OpenCV.
 *
 * @example
 * const x = imageToTensor(imageData, { width: 640, height: 640, fit: 'contain', filter: 'opencv-linear', padValue: 114 });
 * const outputs = await session.run({ images: new ort.Tensor(x.dtype, x.data, x.shape) });
 */
export function imageToTensor<D extends ImageDType | QuantizedDType = 'float32'>(
  image: ImageLike,
  options?: ImageToTensorOptions<D>,
): ImageTensor<NoInfer<D>> {
  const op = 'imageToTensor';
  const { pixels, layout } = parseImage(op, 'image', image);
  const fields = parseOptions(op, options as ImageToTensorOptions | undefined, OPTIONS);
  const geometry = parseGeometryOptions(op, fields);
  const pixelOptions = parsePixelOptions(op, fields);
  const results = run(
    op,
    imageModule,
    [pixels],
    (native) => native.imageToTensor(layout, geometry, pixelOptions),
    parseOut(op, fields.out),
  );
  const isNchw = IMAGE_TENSOR_LAYOUT_NAMES[pixelOptions.layout] === 'NCHW';
  return createImageTensor(results, layout, isNchw) as ImageTensor<D>;
}
