import { createWorkspace, tensor } from 'tensorlane';

const createMatrix = (dtype = 'float32') => tensor([1, -2, 3, 4, 5, -6], { shape: [2, 3], dtype });

export default [
  {
    name: 'tensor',
    args: () => [
      [
        [1, 2],
        [3, 4],
      ],
      { shape: [-1], dtype: 'int16' },
    ],
  },
  { name: 'tensor', args: () => [createMatrix()] },
  { name: 'toArray', args: () => [createMatrix('float16')] },
  { name: 'cast', args: () => [createMatrix(), { dtype: 'int8' }], optionsIndex: 1 },
  { name: 'fill', args: () => [createMatrix('int64'), 7], optionsIndex: 2 },
  { name: 'fill', args: () => [['a', 'b'], 'c'] },
  { name: 'full', args: () => [[2, 3], 1.5, { dtype: 'float16' }], optionsIndex: 2 },
  { name: 'slice', args: () => [createMatrix(), { starts: [2], ends: [0], axes: [1], steps: [-1] }], optionsIndex: 1 },
  { name: 'concat', args: () => [[createMatrix(), createMatrix()], { axis: 1 }], optionsIndex: 1 },
  { name: 'createWorkspace', args: () => [{ bytes: 64 }] },
  { name: 'createWorkspace().tensor', create: () => createWorkspace({ bytes: 64 }), args: () => ['int32', [2, 3]] },
];
