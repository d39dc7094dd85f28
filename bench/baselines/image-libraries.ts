import { type ImageTensor, type ImageToTensorOptions, imageToTensor, type TypedArray, tensor } from 'tensorlane';
import type { Baseline } from '../harness/case.js';
import {
  blendOverWhite,
  convertToGray,
  createConvolutionResizer,
  createLinearResizer,
  createNearestResizer,
  normalizePixels,
  type Pixels,
  type Rectangle,
  type Resizer,
  type TensorSpec,
} from './image-loops.js';
import { loadVips } from './image-vips.js';
import { recompileFunction } from './javascript.js';
import { loadOpenCv } from './opencv.js';
import { createTfjsBaseline, tf } from './tfjs.js';
import { loadTransformers } from './transformers.js';

export interface BenchmarkImage {
  data: Uint8ClampedArray;
  width: number;
  height: number;
}

/** A case's work. Its geometry and lookup tables are computed beforehand, so that the baselines do not pay for them. */
interface Task {
  image: BenchmarkImage;
  pixelBytes: number;
  options: ImageToTensorOptions;
  filter: NonNullable<ImageToTensorOptions['filter']>;
  crop: Rectangle;
  isResized: boolean;
  convertsToGray: boolean;
  spec: TensorSpec;
  /** The baselines' filters differ from the references by a few levels. */
  agreement: { tolerance: number; outliers: number };
}

/** Above this, Pillow's filters take too long in JavaScript to be timed. */
const MAX_LOOP_PIXEL_COUNT = 1e7;

const ALL_LEVELS = { data: Uint8Array.from({ length: 256 }, (_, level) => level), width: 256, height: 1 };

function createTask(image: BenchmarkImage, options: ImageToTensorOptions): Task {
  const { channels, scale, mean, std, dtype, quantize, filter = 'pillow-bilinear', padValue = 0 } = options;
  const { crop = { x: 0, y: 0, width: image.width, height: image.height } } = options;
  const pixelBytes = image.data.length / (image.width * image.height);
  const { transform }: ImageTensor = imageToTensor(image, options);
  const content = {
    x: Math.round(transform.offsetX + crop.x * transform.scaleX),
    y: Math.round(transform.offsetY + crop.y * transform.scaleY),
    width: Math.round(crop.width * transform.scaleX),
    height: Math.round(crop.height * transform.scaleY),
  };
  const tables = imageToTensor(ALL_LEVELS, { channels, scale, mean, std, dtype, quantize }).data;
  const colorBytes = channels === 'bgr' ? [2, 1, 0] : [0, 1, 2];
  return {
    image,
    pixelBytes,
    options,
    filter,
    crop,
    isResized: content.width !== crop.width || content.height !== crop.height,
    convertsToGray: channels === 'gray' && pixelBytes > 1,
    spec: {
      width: transform.tensorWidth,
      height: transform.tensorHeight,
      content,
      padValue,
      isPlanar: options.layout !== 'NHWC',
      channels: Array.from({ length: tables.length / 256 }, (_, c) => ({
        byteIndex: pixelBytes === 1 ? 0 : colorBytes[c],
        table: tables.slice(256 * c, 256 * (c + 1)),
      })),
    },
    agreement: {
      tolerance: (8 * Math.abs(tables[255] - tables[0])) / 255 / Math.max(1, Math.abs(tables[255]) / 4),
      outliers: 0.02,
    },
  };
}

/** The image's pixels, blended into a reused buffer if the case has a background. */
function createBlender({ image, options }: Task): () => Pixels {
  if (!options.background) return () => image.data;
  return recompileFunction(blendOverWhite).bind(undefined, image.data, new Uint8ClampedArray(image.data.length));
}

/** The same, converted to gray if the case asks for that. */
function createColorConverter(task: Task): () => Pixels {
  const { image, pixelBytes } = task;
  if (!task.convertsToGray) return createBlender(task);
  const gray = new Uint8ClampedArray(image.width * image.height);
  return recompileFunction(convertToGray).bind(undefined, image.data, pixelBytes, gray);
}

/** A baseline that normalizes the pixels of `resize` with the JavaScript loop. */
function createBaseline(name: string, task: Task, resize: () => Pixels, resizeZeroCopy?: () => Pixels): Baseline {
  const { spec, agreement } = task;
  const normalize = recompileFunction(normalizePixels);
  const pixelBytes = task.convertsToGray ? 1 : task.pixelBytes;
  const run = (): TypedArray => normalize(resize(), pixelBytes, spec);
  const out = run();
  return {
    name,
    run,
    runWithOut: () => normalize(resize(), pixelBytes, spec, out),
    runZeroCopy: resizeZeroCopy && (() => normalize(resizeZeroCopy(), pixelBytes, spec, out)),
    getValues: run,
    ...agreement,
  };
}

function createResizer({ image, pixelBytes, filter, crop, isResized, convertsToGray, spec }: Task): Resizer {
  if (!isResized) return (pixels) => pixels;
  const bytes = convertsToGray ? 1 : pixelBytes;
  const { width, height } = spec.content;
  const resizeSpec = { pixelBytes: bytes, inputStride: image.width * bytes, crop, width, height };
  if (filter === 'pillow-nearest') return recompileFunction(createNearestResizer)(resizeSpec);
  if (filter === 'opencv-linear') return recompileFunction(createLinearResizer)(resizeSpec);
  const radius = { 'pillow-bilinear': 1, 'pillow-bicubic': 2, 'pillow-lanczos': 3 }[filter];
  return recompileFunction(createConvolutionResizer)(resizeSpec, radius);
}

function createJavaScriptBaseline(task: Task): Baseline {
  const [convertColors, resize] = [createColorConverter(task), createResizer(task)];
  return createBaseline('JavaScript', task, () => resize(convertColors()));
}

/**
 * `cv.resize` between reused matrices. INTER_AREA replaces Pillow's antialiased downscaling. The OpenCV.js build has no
 * SIMD.
 */
async function createOpenCvBaseline(task: Task): Promise<Baseline> {
  const { image, pixelBytes, filter, crop, isResized, convertsToGray, spec } = task;
  const cv = await loadOpenCv();
  const type = { 1: cv.CV_8UC1, 3: cv.CV_8UC3, 4: cv.CV_8UC4 }[pixelBytes] as number;
  const source = new cv.Mat(image.height, image.width, type);
  const cropped = source.roi(new cv.Rect(crop.x, crop.y, crop.width, crop.height));
  const [gray, resized] = [new cv.Mat(), new cv.Mat()];
  const size = new cv.Size(spec.content.width, spec.content.height);
  const isDownscaled = size.width < crop.width;
  const interpolation = {
    'opencv-linear': cv.INTER_LINEAR,
    'pillow-nearest': cv.INTER_NEAREST,
    'pillow-bilinear': isDownscaled ? cv.INTER_AREA : cv.INTER_LINEAR,
    'pillow-bicubic': isDownscaled ? cv.INTER_AREA : cv.INTER_CUBIC,
    'pillow-lanczos': isDownscaled ? cv.INTER_AREA : cv.INTER_LANCZOS4,
  }[filter];
  const resize = (): Pixels => {
    if (convertsToGray) cv.cvtColor(cropped, gray, pixelBytes === 4 ? cv.COLOR_RGBA2GRAY : cv.COLOR_RGB2GRAY);
    const colors = convertsToGray ? gray : cropped;
    if (isResized) cv.resize(colors, resized, size, 0, 0, interpolation);
    return (isResized ? resized : colors).data;
  };
  const blend = createBlender(task);
  const copyAndResize = (): Pixels => {
    source.data.set(blend());
    return resize();
  };
  return {
    ...createBaseline('OpenCV.js', task, copyAndResize, task.options.background ? undefined : resize),
    dispose() {
      for (const matrix of [cropped, source, gray, resized]) matrix.delete();
    },
  };
}

/** `resize` with Pillow's kernel and the default `gap`, with which a box filter does most of a large reduction. */
async function createVipsBaseline(task: Task): Promise<Baseline> {
  const { image, filter, crop, convertsToGray, spec } = task;
  const vips = await loadVips();
  const kernel = { 'pillow-bilinear': 'linear', 'pillow-bicubic': 'cubic', 'pillow-lanczos': 'lanczos3' }[
    filter as string
  ];
  const options = { vscale: spec.content.height / crop.height, kernel: kernel ?? 'nearest' };
  const convertColors = createColorConverter(task);
  const load = () => {
    const { buffer, length } = convertColors();
    const bandCount = convertsToGray ? 1 : task.pixelBytes;
    return vips.Image.newFromMemory(
      new Uint8Array(buffer, 0, length),
      image.width,
      image.height,
      bandCount,
      vips.BandFormat.uchar,
    );
  };
  const resize = (source: ReturnType<typeof load>): Pixels => {
    const cropped = task.options.crop ? source.crop(crop.x, crop.y, crop.width, crop.height) : undefined;
    const resized = (cropped ?? source).resize(spec.content.width / crop.width, options);
    const pixels = resized.writeToMemory() as Uint8Array;
    resized.delete();
    cropped?.delete();
    return pixels;
  };
  const copyAndResize = (): Pixels => {
    const source = load();
    const pixels = resize(source);
    source.delete();
    return pixels;
  };
  const loaded = load();
  const isConverted = convertsToGray || task.options.background;
  return {
    ...createBaseline('wasm-vips', task, copyAndResize, isConverted ? undefined : () => resize(loaded)),
    dispose: () => loaded.delete(),
  };
}

/** It takes RGB as int32, as its `fromPixels` returns it, and stays in NHWC. Neither conversion is timed. */
function createTensorFlowBaseline({ image, options, spec, agreement }: Task): Promise<Baseline> {
  const { mean = 0, std = 1 } = options as { mean?: number[]; std?: number[] };
  const pixels = tensor(image.data, { dtype: 'int32', shape: [1, image.height, image.width, 3] });
  const slope = [0, 1, 2].map((c) => 1 / 255 / (typeof std === 'number' ? std : std[c]));
  const intercept = slope.map((factor, c) => -255 * factor * (typeof mean === 'number' ? mean : mean[c]));
  return createTfjsBaseline(
    [pixels],
    (x) =>
      tf.add(
        tf.mul(tf.image.resizeBilinear(x as tf.Tensor4D, [spec.height, spec.width], false, true), slope),
        intercept,
      ),
    { getValues: ([y]) => (spec.isPlanar ? tf.transpose(y, [0, 3, 1, 2]) : y).dataSync(), ...agreement },
  );
}

/** It resizes with sharp in Node, and with a canvas in a browser. */
async function createTransformersBaseline({ image, pixelBytes, agreement }: Task, config: object): Promise<Baseline> {
  const { ImageProcessor, RawImage } = await loadTransformers();
  const processor = new ImageProcessor({
    do_resize: true,
    do_rescale: true,
    rescale_factor: 1 / 255,
    ...config,
  } as never);
  const run = async (): Promise<Float32Array> =>
    (await processor(new RawImage(image.data, image.width, image.height, pixelBytes as 3 | 4))).pixel_values.data;
  // sharp fades the edges of an enlarged image to black.
  return { name: 'Transformers.js', run, getValues: run, ...agreement, outliers: 0.15 };
}

/** Every baseline that supports `options`. `config` is the equivalent `preprocessor_config.json`, if there is one. */
export function createImageBaselines(
  image: BenchmarkImage,
  options: ImageToTensorOptions,
  config?: object,
): (Baseline | Promise<Baseline>)[] {
  const task = createTask(image, options);
  const isLinear = task.filter === 'opencv-linear';
  const baselines: (Baseline | Promise<Baseline>)[] = [createOpenCvBaseline(task)];
  if (isLinear || image.width * image.height <= MAX_LOOP_PIXEL_COUNT) baselines.push(createJavaScriptBaseline(task));
  if (task.isResized && !isLinear) baselines.push(createVipsBaseline(task));
  if (isLinear && task.pixelBytes === 3 && !options.fit) baselines.push(createTensorFlowBaseline(task));
  if (config) baselines.push(createTransformersBaseline(task, config));
  return baselines;
}
