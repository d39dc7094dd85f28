import {
  createImageProcessor,
  type ImageLike,
  type ImageTensor,
  type ImageToTensorOptions,
  imageToTensor,
  type TypedArray,
  tensorToImage,
} from 'tensorlane';
import { createImageBaselines } from '../baselines/image-libraries.js';
import { convertMinMaxToRgba, convertPlanesToRgba, lookUpPalette, replaceAlpha } from '../baselines/image-loops.js';
import { createLoopBaseline } from '../baselines/javascript.js';
import { type BenchmarkCase, type Data, defineCase, formatTensor, type Kind, type Workload } from '../harness/case.js';
import { countElements, createRandom } from '../harness/data.js';

type ImageShape = [width: number, height: number, channelCount: 1 | 3 | 4];

/** A smooth image with a little noise, on which the baselines' different filters nearly agree. */
function createPixels([width, height, channelCount]: ImageShape, isOpaque = true): Uint8Array<ArrayBuffer> {
  const random = createRandom();
  const data = new Uint8Array(width * height * channelCount);
  for (let c = 0; c < channelCount; c++) {
    const columnLevels = Float64Array.from(
      { length: width },
      (_, x) => 50 * Math.sin(c + (Math.min(width / 40, 3) * x) / width),
    );
    for (let y = 0, i = c; y < height; y++) {
      const rowLevel = 128 + 50 * Math.cos(2 * c + (Math.min(height / 40, 2) * y) / height);
      for (let x = 0; x < width; x++, i += channelCount)
        data[i] = c === 3 && isOpaque ? 255 : rowLevel + columnLevels[x] + 3 * random();
    }
  }
  return data;
}

const getKind = (elementCount: number): Kind => (elementCount < 4096 ? 'small' : 'prePostProcessing');

const formatImage = ([width, height, channelCount]: ImageShape): string =>
  `${{ 1: 'gray', 3: 'RGB', 4: 'RGBA' }[channelCount]} ${width}×${height}`;

function createImageWorkload(
  shape: ImageShape,
  convert: (image: ImageLike, out: TypedArray | undefined) => ImageTensor,
  options: ImageToTensorOptions,
  config?: object,
): Workload<ImageTensor> {
  const [width, height] = shape;
  const data = createPixels(shape, !options.background);
  return {
    inputs: [{ dtype: 'uint8', shape: [data.length], data }],
    run: ([input], out) => convert({ data: input.data as Uint8Array, width, height }, out),
    baselines: createImageBaselines({ data: new Uint8ClampedArray(data.buffer), width, height }, options, config),
  };
}

function createImageCase(shape: ImageShape, description: string, options: ImageToTensorOptions): BenchmarkCase {
  const optionsWithOut = { ...options };
  const convert = (image: ImageLike, out: TypedArray | undefined) => {
    optionsWithOut.out = out;
    return imageToTensor(image, optionsWithOut);
  };
  const kind = getKind(shape[0] * shape[1] * shape[2]);
  return defineCase(`imageToTensor ${formatImage(shape)} ${description}`, kind, () =>
    createImageWorkload(shape, convert, options),
  );
}

/** `options` are the equivalent of the config, for the baselines that cannot read it. */
function createProcessorCase(
  shape: ImageShape,
  model: string,
  settings: object,
  options: ImageToTensorOptions,
): BenchmarkCase {
  return defineCase(`createImageProcessor ${formatImage(shape)} ${model}`, 'prePostProcessing', () => {
    const normalization = { do_normalize: true, image_mean: options.mean, image_std: options.std };
    const config = { image_processor_type: `${model}ImageProcessor`, ...normalization, ...settings };
    const processor = createImageProcessor(config);
    return createImageWorkload(shape, (image, out) => processor.process(image, { out }), options, config);
  });
}

function createRgbaCase(
  dtype: 'float32' | 'int32',
  shape: number[],
  description: string,
  prepare: (x: Data & { data: Float32Array & Int32Array }) => Workload,
): BenchmarkCase {
  const length = countElements(shape);
  return defineCase(`tensorToImage ${formatTensor(dtype, shape)} ${description}`, getKind(length), () => {
    const random = createRandom();
    const data =
      dtype === 'float32' ? new Float32Array(length).map(random) : new Int32Array(length).map(() => 150 * random());
    return prepare({ dtype, shape, data } as never);
  });
}

const createPlanesCase = (shape: number[]): BenchmarkCase =>
  createRgbaCase('float32', shape, 'RGB', (x) => ({
    inputs: [x],
    run: ([input], out) => tensorToImage(input, { out }),
    baselines: [createLoopBaseline(convertPlanesToRgba, [x.data])],
  }));

const createSquare = (side: number) => ({ width: side, height: side });
const NORMALIZED = { mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225] };
const IMAGENET = { ...createSquare(224), ...NORMALIZED };
const LINEAR = { filter: 'opencv-linear' } as const;
const BICUBIC = { filter: 'pillow-bicubic' } as const;
const CLIP = { ...IMAGENET, fit: 'cover', ...BICUBIC } as const;
const YOLO = { ...createSquare(640), fit: 'contain', ...LINEAR, padValue: 114 } as const;
const OCR = { height: 48, channels: 'bgr', ...LINEAR, mean: 0.5, std: 0.5 } as const;
const INT8 = { layout: 'NHWC', quantize: { scale: 1 / 255, zeroPoint: -128, dtype: 'int8' } } as const;

export default [
  createImageCase([8, 8, 1], 'to 4×4 linear', { ...createSquare(4), ...LINEAR, channels: 'gray' }),
  createImageCase([32, 32, 3], 'not resized', NORMALIZED),
  createImageCase([64, 64, 4], 'to 32×32 bilinear', createSquare(32)),
  createImageCase([280, 280, 4], 'to gray 28×28 bilinear', { ...createSquare(28), channels: 'gray' }),
  createImageCase([32, 32, 3], 'to 224×224 bicubic', { ...IMAGENET, ...BICUBIC }),
  createImageCase([224, 224, 4], 'not resized', NORMALIZED),
  createImageCase([640, 640, 3], 'not resized, NHWC', { layout: 'NHWC' }),
  createImageCase([500, 375, 3], 'to 224×224 linear', { ...IMAGENET, ...LINEAR }),
  createImageCase([640, 480, 4], 'to 224×224 bilinear int8 NHWC', { ...createSquare(224), ...INT8 }),
  createImageCase([512, 512, 4], 'translucent to 384×384 Lanczos', {
    ...createSquare(384),
    filter: 'pillow-lanczos',
    background: [255, 255, 255],
  }),
  createImageCase([1100, 90, 1], 'to height 48 linear (PaddleOCR)', OCR),
  createImageCase([1280, 720, 4], 'to 640×640 linear contain (YOLO)', YOLO),
  createImageCase([1920, 1080, 4], 'to 640×640 linear contain float16', { ...YOLO, dtype: 'float16' }),
  createImageCase([1920, 1080, 4], 'crop 301×301 to 112×112 bilinear', {
    ...createSquare(112),
    crop: { x: 700, y: 300, ...createSquare(301) },
  }),
  createImageCase([1920, 1080, 4], 'to 64×36 bilinear (thumbnail)', { width: 64 }),
  createImageCase([1920, 1080, 3], 'to 513×513 nearest', { ...createSquare(513), filter: 'pillow-nearest' }),
  createImageCase([1024, 1024, 4], 'to 512×512 bilinear', createSquare(512)),
  createImageCase([2480, 3508, 1], 'to gray 724×1024 bilinear', { height: 1024, channels: 'gray' }),
  createImageCase([4032, 3024, 3], 'to 224×224 bicubic cover (CLIP)', CLIP),
  createImageCase([4032, 3024, 4], 'to 640×640 linear contain (YOLO)', YOLO),

  createProcessorCase([500, 375, 3], 'ViT', { size: createSquare(224), resample: 2 }, IMAGENET),
  createProcessorCase(
    [640, 480, 4],
    'CLIP',
    { size: { shortest_edge: 224 }, resample: 3, do_center_crop: true, crop_size: createSquare(224) },
    CLIP,
  ),
  createProcessorCase(
    [640, 480, 3],
    'Segformer',
    { size: createSquare(512), resample: 2 },
    { ...createSquare(512), ...NORMALIZED },
  ),

  createPlanesCase([1, 3, 16, 16]),
  createPlanesCase([1, 3, 512, 512]),
  createRgbaCase('float32', [518, 686], 'minmax (depth)', (x) => ({
    inputs: [x],
    run: ([input], out) => tensorToImage(input, { range: 'minmax', out }),
    baselines: [createLoopBaseline(convertMinMaxToRgba, [x.data], { outliers: 0.001 })],
  })),
  createRgbaCase('int32', [512, 512], 'palette of 150 classes', (x) => {
    const palette = { dtype: 'uint8', shape: [150, 4], data: createPixels([150, 1, 4]) } as const;
    return {
      inputs: [x],
      run: ([input], out) => tensorToImage(input, { palette, out }),
      baselines: [createLoopBaseline(lookUpPalette, [x.data, new Int32Array(palette.data.buffer)])],
    };
  }),
  createRgbaCase('float32', [480, 640], 'alphaOf (matting)', (x) => {
    const pixels = createPixels([640, 480, 4]);
    return {
      inputs: [x, { dtype: 'uint8', shape: [pixels.length], data: pixels }],
      run: ([input, { data }], out) =>
        tensorToImage(input, { alphaOf: { data: data as Uint8Array, width: 640, height: 480 }, out }),
      baselines: [createLoopBaseline(replaceAlpha, [x.data, pixels])],
    };
  }),
];
