import { tensor } from 'tensorlane';

const createMatrix = (dtype) => tensor([1, -2, 3, 4, 5, -6], { shape: [2, 3], dtype });
const createPerAxisParameter = (dtype) => tensor([1, 2], { dtype });
const createBlockedParameter = (dtype) => tensor([1, 2, 3, 4], { shape: [2, 2], dtype });

export default [
  {
    name: 'quantize',
    args: () => [createMatrix('float32'), { scale: 0.5, zeroPoint: 3, dtype: 'int8' }],
    optionsIndex: 1,
  },
  { name: 'quantize', args: () => [1.25, { scale: 0.5, dtype: 'int32' }] },
  {
    name: 'dequantize',
    args: () => [createMatrix('int8'), { scale: 0.5, zeroPoint: 3, dtype: 'int16' }],
    optionsIndex: 1,
  },
  {
    name: 'quantizeLinear',
    args: () => [
      createMatrix('float16'),
      { scale: createPerAxisParameter('float32'), zeroPoint: createPerAxisParameter('int8'), axis: 0 },
    ],
    optionsIndex: 1,
  },
  {
    name: 'quantizeLinear',
    args: () => [createMatrix('float32'), { scale: createBlockedParameter('float32'), blockSize: 2, dtype: 'int4' }],
    optionsIndex: 1,
  },
  {
    name: 'dequantizeLinear',
    args: () => [
      createMatrix('int4'),
      { scale: createBlockedParameter('float16'), zeroPoint: createBlockedParameter('int4'), axis: -1, blockSize: 2 },
    ],
    optionsIndex: 1,
  },
  { name: 'dequantizeLinear', args: () => [createMatrix('int32'), { scale: 0.5, zeroPoint: 3 }], optionsIndex: 1 },
  { name: 'dynamicQuantizeLinear', args: () => [createMatrix('float32')] },
];
