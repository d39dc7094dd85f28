import { tensor } from 'tensorlane';

const SHAPE = [1, 2, 3, 4];
const values = Array.from({ length: 24 }, (_, i) => ((7 * i) % 11) - 4);
const createImage = (dtype = 'float32') => tensor(values, { shape: SHAPE, dtype });

const getPaddedOptions = () => ({
  kernelShape: [2, 2],
  strides: [1, 2],
  pads: [1, 0, 0, 1],
  dilations: [2, 1],
  ceilMode: true,
});
const getSameOptions = () => ({ kernelShape: [2, 3], autoPad: 'SAME_UPPER', layout: 'NHWC' });

export default [
  { name: 'maxPool', args: () => [createImage(), { ...getPaddedOptions(), storageOrder: 0 }], optionsIndex: 1 },
  { name: 'maxPool', args: () => [createImage('int8'), getSameOptions()], optionsIndex: 1 },
  { name: 'maxPoolWithIndices', args: () => [createImage(), { ...getPaddedOptions(), storageOrder: 1 }] },
  { name: 'maxPoolWithIndices', args: () => [createImage('int64'), getSameOptions()] },
  {
    name: 'averagePool',
    args: () => [createImage(), { ...getPaddedOptions(), countIncludePad: true }],
    optionsIndex: 1,
  },
  { name: 'averagePool', args: () => [createImage('float16'), getSameOptions()], optionsIndex: 1 },
  { name: 'findPeaks', args: () => [createImage(), { kernelSize: 3, threshold: 0, maxPeaks: 3 }] },
  { name: 'outputShape.maxPool', args: () => [[...SHAPE], { ...getPaddedOptions(), storageOrder: 1 }] },
  { name: 'outputShape.maxPool', args: () => [[...SHAPE], getSameOptions()] },
  { name: 'outputShape.averagePool', args: () => [[...SHAPE], { ...getPaddedOptions(), countIncludePad: true }] },
  { name: 'outputShape.averagePool', args: () => [[...SHAPE], getSameOptions()] },
];
