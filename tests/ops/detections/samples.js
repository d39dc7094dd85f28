import { tensor } from 'tensorlane';

const createFloats = (values, shape) => tensor(values, { shape, dtype: 'float32' });
const createTransform = () => ({
  scaleX: 0.5,
  scaleY: 0.25,
  offsetX: 0,
  offsetY: 8,
  imageWidth: 64,
  imageHeight: 64,
  tensorWidth: 32,
  tensorHeight: 32,
});

export default [
  {
    name: 'nms',
    args: () => [
      createFloats([0, 0, 4, 4, 0, 1, 4, 4, 0, 0, 4, 3], [3, 4]),
      createFloats([0.5, 0.75, 0.25], [3]),
      { iouThreshold: 0.5, scoreThreshold: 0.1, maxDetections: 2, classes: tensor([0, 0, 1], { dtype: 'int32' }) },
    ],
  },
  {
    name: 'decodeYolo',
    args: () => [
      createFloats([0.25, 0.25, 0.125, 0.125, 0.75, 0.5, 3, 0.5, 0.25, 0.125, 0.25, 1, 0.75, -2], [1, 2, 7]),
      {
        format: 'v5',
        scoreThreshold: 0.3,
        iouThreshold: 0.5,
        maxDetections: 5,
        transform: createTransform(),
        classCount: 1,
        agnostic: true,
        normalized: true,
      },
    ],
  },
  { name: 'decodeYolo', args: () => [createFloats([8, 20, 8, 8, 4, 4, 4, 2, 0.5, 0.75], [1, 5, 2])] },
  {
    name: 'decodeDetr',
    args: () => [
      createFloats([2, 0, -1, 0, 1, 0.5], [1, 2, 3]),
      createFloats([0.5, 0.5, 0.25, 0.25, 0.25, 0.5, 0.5, 0.125], [1, 2, 4]),
      { activation: 'softmax', scoreThreshold: 0.4, transform: createTransform() },
    ],
  },
  {
    name: 'decodeMediaPipe',
    args: () => [
      createFloats([0, 0, 8, 8, 1, -1, 1, 0, 8, 8, 2, -1], [1, 2, 6]),
      createFloats([1, 2], [1, 2, 1]),
      { strides: [32], scoreThreshold: 0.6, iouThreshold: 0.4, transform: createTransform() },
    ],
  },
];
