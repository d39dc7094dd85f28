import { createImageProcessor } from 'tensorlane';

const createImage = (channels) => ({
  data: Uint8Array.from({ length: 6 * 4 * channels }, (_, i) => i * 37),
  width: 6,
  height: 4,
});

const createConfig = () => ({
  image_processor_type: 'CLIPImageProcessor',
  size: { shortest_edge: 5 },
  crop_size: { height: 4, width: 4 },
  resample: 3,
  do_normalize: true,
  rescale_factor: 0.01,
  image_mean: [0.4, 0.5, 0.6],
  image_std: 0.25,
});

const createTensor = (shape) => ({
  dtype: 'float32',
  data: Float32Array.from({ length: shape.reduce((count, size) => count * size) }, (_, i) => (i % 11) / 10),
  shape,
});

export default [
  {
    name: 'imageToTensor',
    args: () => [
      createImage(4),
      {
        width: 5,
        height: 7,
        crop: { x: 1, y: 0, width: 4, height: 3 },
        background: [255, 128, 0],
        channels: 'bgr',
        filter: 'pillow-bicubic',
        fit: 'contain',
        position: 'start',
        padValue: 114,
        scale: 0.01,
        mean: [0.4, 0.5, 0.6],
        std: 0.25,
        layout: 'NHWC',
        dtype: 'float16',
      },
    ],
    optionsIndex: 1,
  },
  {
    name: 'imageToTensor',
    args: () => [createImage(3), { height: 2, quantize: { scale: 1 / 255, zeroPoint: -128, dtype: 'int8' } }],
    optionsIndex: 1,
  },
  {
    name: 'imageToTensor',
    args: () => [
      { ...createImage(4), width: 5, channels: 4, stride: 24, format: 'BGRA' },
      {
        shortestEdge: 7,
        maxEdge: 7,
        multipleOf: 2,
        filter: 'pillow-lanczos',
        centerCrop: { width: 3, height: 2 },
        padTo: { width: 4, height: 4 },
      },
    ],
    optionsIndex: 1,
  },
  {
    name: 'imageToTensor',
    args: () => [
      { data: createImage(2).data, info: { width: 6, height: 4, channels: 2 } },
      { width: 7, filter: 'opencv-linear', background: 'none' },
    ],
    optionsIndex: 1,
  },
  // A config may hold null and unknown keys. Without a prototype, the contract tests do not treat it as options.
  { name: 'createImageProcessor', args: () => [Object.assign(Object.create(null), createConfig())] },
  {
    name: 'createImageProcessor().process',
    create: () => createImageProcessor(createConfig()),
    args: () => [createImage(4), { background: [0, 128, 255] }],
    optionsIndex: 1,
  },
  {
    name: 'tensorToImage',
    args: () => [createTensor([1, 4, 6, 3]), { range: [-1, 1], layout: 'NHWC', channels: 'bgr' }],
    optionsIndex: 1,
  },
  {
    name: 'tensorToImage',
    args: () => [createTensor([4, 6]), { range: 'minmax', alphaOf: createImage(3) }],
    optionsIndex: 1,
  },
  {
    name: 'tensorToImage',
    args: () => [
      createTensor([4, 6]),
      { range: [0, 255], palette: { dtype: 'uint8', data: Uint8Array.of(1, 2, 3, 4, 5, 6), shape: [2, 3] } },
    ],
    optionsIndex: 1,
  },
];
