// The defaults of transformers' image processor classes, and the steps that each one implements.

/** The keys of `preprocessor_config.json`. */
export type Settings = Readonly<Record<string, unknown>>;

export interface ProcessorClass {
  /** How `size` determines the resized size; see processor-sizes.ts. */
  sizeRule: 'standard' | 'convnext' | 'detr' | 'sam' | 'dpt';
  /** The class ignores the settings of any other optional step. */
  steps: readonly ('centerCrop' | 'normalize' | 'pad' | 'padToMultiple' | 'flipChannels')[];
  /** The defaults that differ from {@link COMMON_DEFAULTS}. */
  defaults: Settings;
}

const BILINEAR = 2;
const BICUBIC = 3;
const IMAGENET_MEAN = [0.485, 0.456, 0.406];
const IMAGENET_STD = [0.229, 0.224, 0.225];
const CLIP_MEAN = [0.48145466, 0.4578275, 0.40821073];
const CLIP_STD = [0.26862954, 0.26130258, 0.27577711];

export const COMMON_DEFAULTS: Settings = {
  do_resize: true,
  size: { height: 224, width: 224 },
  default_to_square: true,
  resample: BICUBIC,
  do_rescale: true,
  rescale_factor: 0.00392156862745098,
  do_normalize: true,
  image_mean: 0.5,
  image_std: 0.5,
};

const CLIP: ProcessorClass = {
  sizeRule: 'standard',
  steps: ['centerCrop', 'normalize', 'pad'],
  defaults: {
    size: { shortest_edge: 224 },
    default_to_square: false,
    do_center_crop: true,
    crop_size: 224,
    image_mean: CLIP_MEAN,
    image_std: CLIP_STD,
  },
};

/** By the class name without its suffix. */
export const PROCESSOR_CLASSES: Readonly<Record<string, ProcessorClass>> = {
  ViT: { sizeRule: 'standard', steps: ['centerCrop', 'normalize', 'pad'], defaults: { resample: BILINEAR } },
  DeiT: {
    sizeRule: 'standard',
    steps: ['centerCrop', 'normalize', 'pad'],
    defaults: { size: { height: 256, width: 256 }, do_center_crop: true, crop_size: 224 },
  },
  Beit: { sizeRule: 'standard', steps: ['centerCrop', 'normalize'], defaults: { crop_size: 224 } },
  Siglip: {
    sizeRule: 'standard',
    steps: ['centerCrop', 'normalize', 'pad'],
    defaults: { default_to_square: false },
  },
  CLIP,
  Blip: {
    sizeRule: 'standard',
    steps: ['centerCrop', 'normalize', 'pad'],
    defaults: { size: { height: 384, width: 384 }, image_mean: CLIP_MEAN, image_std: CLIP_STD },
  },
  Bit: CLIP,
  ConvNext: {
    sizeRule: 'convnext',
    steps: ['centerCrop', 'normalize'],
    defaults: { size: { shortest_edge: 384 }, default_to_square: false, crop_pct: 0.875 },
  },
  MobileNetV2: {
    sizeRule: 'standard',
    steps: ['centerCrop', 'normalize'],
    defaults: {
      size: { shortest_edge: 256 },
      default_to_square: false,
      resample: BILINEAR,
      do_center_crop: true,
      crop_size: 224,
    },
  },
  MobileViT: {
    sizeRule: 'standard',
    steps: ['centerCrop', 'flipChannels'],
    defaults: {
      size: { shortest_edge: 224 },
      default_to_square: false,
      do_center_crop: true,
      crop_size: 256,
      do_flip_channel_order: true,
    },
  },
  Segformer: {
    sizeRule: 'standard',
    steps: ['normalize'],
    defaults: {
      size: { height: 512, width: 512 },
      resample: BILINEAR,
      image_mean: IMAGENET_MEAN,
      image_std: IMAGENET_STD,
    },
  },
  Detr: {
    sizeRule: 'detr',
    steps: ['normalize', 'pad'],
    defaults: {
      size: { shortest_edge: 800, longest_edge: 1333 },
      default_to_square: false,
      max_size: 1333,
      resample: BILINEAR,
      image_mean: IMAGENET_MEAN,
      image_std: IMAGENET_STD,
      do_pad: true,
    },
  },
  RTDetr: {
    sizeRule: 'detr',
    steps: ['normalize', 'pad'],
    defaults: {
      size: { height: 640, width: 640 },
      default_to_square: false,
      resample: BILINEAR,
      do_normalize: false,
      image_mean: IMAGENET_MEAN,
      image_std: IMAGENET_STD,
    },
  },
  Sam: {
    sizeRule: 'sam',
    steps: ['centerCrop', 'normalize', 'pad'],
    defaults: {
      size: { longest_edge: 1024 },
      resample: BILINEAR,
      image_mean: IMAGENET_MEAN,
      image_std: IMAGENET_STD,
      do_pad: true,
      pad_size: 1024,
    },
  },
  DPT: {
    sizeRule: 'dpt',
    steps: ['normalize', 'padToMultiple'],
    defaults: { size: { height: 384, width: 384 }, ensure_multiple_of: 1 },
  },
};
