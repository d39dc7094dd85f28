import { getDTypeCode } from '../../core/dtype.js';
import { createRangeError } from '../../core/errors.js';
import { parseEnum, parseInt32, parseNumber } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import { MAX_ELEMENTS, type OutOptions } from '../../core/tensor.js';
import { type ImageLike, parseImage } from '../../inputs/image.js';
import { parseOut } from '../../inputs/parse-tensor.js';
import {
  type ChannelValues,
  IMAGE_CHANNELS_NAMES,
  IMAGE_FILTER_NAMES,
  IMAGE_TENSOR_LAYOUT_NAMES,
  type ImageFilter,
  imageModule,
  type PixelOptions,
} from '../../prebuilt/image.js';
import { run } from '../../runtime/run.js';
import { createImageTensor } from './image-tensor.js';
import { parseBackground, parseChannelValues } from './options.js';
import type { Settings } from './processor-classes.js';
import {
  isEnabled,
  OP,
  type ProcessorConfig,
  parseConfig,
  parseFixedSize,
  parsePositiveInteger,
} from './processor-settings.js';
import { createResizeRule, type ResizeRule } from './processor-sizes.js';
import type { ImageSize, ImageTensor, ImageToTensorOptions } from './types.js';

/** Options of {@link ImageProcessor.process}. */
export interface ProcessImageOptions extends OutOptions {
  /** As in `imageToTensor`: white by default. transformers drops alpha, as `'none'` does. */
  background?: ImageToTensorOptions['background'] | undefined;
}

/** The result of {@link createImageProcessor}. */
export interface ImageProcessor {
  /** Returns the model's `pixel_values`, `[1, 3, H, W]`, and their `transform`. */
  process(image: ImageLike, options?: ProcessImageOptions): ImageTensor<'float32'>;
}

const OPTIONS = ['background', 'out'] as const;
/** By the value of Pillow's `Image.Resampling`. */
const FILTERS: readonly ImageFilter[] = ['pillow-nearest', 'pillow-lanczos', 'pillow-bilinear', 'pillow-bicubic'];

function parseFilter(settings: Settings): ImageFilter {
  if (!isEnabled(settings, 'do_resize')) return FILTERS[0];
  const resample = parseInt32(OP, 'config.resample', settings.resample);
  if (resample >= 0 && resample < FILTERS.length) return FILTERS[resample];
  throw createRangeError(OP, 'config.resample', 'be 0 (nearest), 1 (Lanczos), 2 (bilinear) or 3 (bicubic)', resample);
}

function parseStatistics(settings: Settings, key: 'image_mean' | 'image_std'): ChannelValues {
  const name = `config.${key}`;
  const values = parseChannelValues(OP, name, settings[key]) as ChannelValues;
  if (values.listLength === 1) throw createRangeError(OP, name, 'be a number or have 3 entries', '1 entry');
  for (const value of [values.first, values.second, values.third]) {
    if (!Number.isFinite(value)) throw createRangeError(OP, name, 'be finite', value);
    if (value === 0 && key === 'image_std') throw createRangeError(OP, name, 'not be zero', value);
  }
  return values;
}

function parsePixelOptions({ steps, settings }: ProcessorConfig): PixelOptions {
  const normalizes = steps.includes('normalize') && isEnabled(settings, 'do_normalize');
  const flipsChannels = steps.includes('flipChannels') && isEnabled(settings, 'do_flip_channel_order');
  const scale = isEnabled(settings, 'do_rescale')
    ? parseNumber(OP, 'config.rescale_factor', settings.rescale_factor)
    : 1;
  if (!Number.isFinite(scale)) throw createRangeError(OP, 'config.rescale_factor', 'be finite', scale);
  return {
    background: undefined,
    channels: parseEnum(OP, 'channels', flipsChannels ? 'bgr' : 'rgb', IMAGE_CHANNELS_NAMES),
    filter: parseEnum(OP, 'filter', parseFilter(settings), IMAGE_FILTER_NAMES),
    padValue: 0,
    scale,
    mean: normalizes ? parseStatistics(settings, 'image_mean') : undefined,
    std: normalizes ? parseStatistics(settings, 'image_std') : undefined,
    layout: parseEnum(OP, 'layout', 'NCHW', IMAGE_TENSOR_LAYOUT_NAMES),
    dtype: getDTypeCode('float32'),
    quantization: undefined,
  };
}

function computeResizedSize(op: string, rule: ResizeRule, { width, height }: ImageSize): ImageSize {
  if (width === 0 || height === 0) throw createRangeError(op, 'image', 'not be empty', `${width} x ${height} pixels`);
  const size = rule.computeSize(width, height);
  if (Math.min(size.width, size.height) >= 1 && Math.max(size.width, size.height) <= MAX_ELEMENTS) return size;
  const received = `${width} x ${height} pixels, which config.size resizes to ${size.width} x ${size.height}`;
  throw createRangeError(op, 'image', `resize to sides of 1 to ${MAX_ELEMENTS} pixels`, received);
}

/**
 * Creates the preprocessing of a Hugging Face model from its parsed `preprocessor_config.json`. The result equals that
 * of transformers' `…ImageProcessorPil` class for ViT, DeiT, BEiT, SigLIP, CLIP, BLIP, BiT, ConvNeXt, MobileNetV2,
 * MobileViT, SegFormer, DETR, RT-DETR, SAM and DPT.
 *
 * @example
 * const processor = createImageProcessor(await (await fetch('preprocessor_config.json')).json());
 * const x = processor.process(imageData);
 * const outputs = await session.run({ pixel_values: new ort.Tensor(x.dtype, x.data, x.shape) });
 */
export function createImageProcessor(config: object): ImageProcessor {
  const parsed = parseConfig(config);
  const { steps, settings } = parsed;
  const resizeRule = createResizeRule(parsed);
  const crops = steps.includes('centerCrop') && isEnabled(settings, 'do_center_crop');
  const cropSize = crops ? parseFixedSize('crop_size', settings.crop_size) : undefined;
  const pads = steps.includes('pad') && isEnabled(settings, 'do_pad') && settings.pad_size != null;
  const padSize = pads ? parseFixedSize('pad_size', settings.pad_size) : undefined;
  const padsToMultiple = steps.includes('padToMultiple') && isEnabled(settings, 'do_pad');
  const sizeDivisor = padsToMultiple ? parsePositiveInteger('size_divisor', settings.size_divisor ?? 1) : 1;
  const configuredOptions = parsePixelOptions(parsed);

  return {
    process(image, options) {
      const op = 'process';
      const { pixels, layout } = parseImage(op, 'image', image);
      const { background, out } = parseOptions(op, options, OPTIONS);
      const pixelOptions = { ...configuredOptions, background: parseBackground(op, background) };
      const resizedSize = computeResizedSize(op, resizeRule, layout);
      const geometry = { resizedSize, resizeCropSize: resizeRule.cropSize, cropSize, padSize, sizeDivisor };
      const results = run(
        op,
        imageModule,
        [pixels],
        (native) => native.processImage(layout, geometry, pixelOptions),
        parseOut(op, out),
      );
      return createImageTensor(results, layout, true) as ImageTensor<'float32'>;
    },
  };
}
