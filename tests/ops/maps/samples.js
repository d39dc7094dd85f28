import { tensor } from 'tensorlane';

const createFloats = (values, shape) => tensor(values, { shape, dtype: 'float32' });
const createMap = () => createFloats([1, 0, 0, 1, 0, 2, 1, 0], [1, 2, 2, 2]);
const createTransform = () => ({
  scaleX: 2,
  scaleY: 2,
  offsetX: 0,
  offsetY: 1,
  imageWidth: 4,
  imageHeight: 3,
  tensorWidth: 8,
  tensorHeight: 8,
});

export default [
  {
    name: 'resize',
    args: () => [createMap(), { width: 3, height: 4, mode: 'bicubic', alignCorners: true }],
    optionsIndex: 1,
  },
  { name: 'resize', args: () => [createMap(), { transform: createTransform() }], optionsIndex: 1 },
  { name: 'resizeArgMax', args: () => [createMap(), { width: 3, height: 4, alignCorners: true }], optionsIndex: 1 },
  { name: 'resizeArgMax', args: () => [createMap(), { transform: createTransform() }], optionsIndex: 1 },
  {
    name: 'decodeMasks',
    args: () => [
      createMap(),
      createFloats([1, -1, -0.5, 1], [2, 2]),
      { boxes: createFloats([0, 0, 4, 3, 0.5, 0, 3, 2], [2, 4]), transform: createTransform() },
    ],
    optionsIndex: 2,
  },
];
