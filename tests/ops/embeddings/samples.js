import { tensor } from 'tensorlane';

const createEmbeddings = (shape, dtype = 'float32') => tensor([1, -2, 3, 4, 5, -6], { shape, dtype });

export default [
  {
    name: 'meanPool',
    args: () => [createEmbeddings([1, 3, 2]), { mask: tensor([[1, 1, 0]], { dtype: 'int32' }) }],
    optionsIndex: 1,
  },
  { name: 'normalize', args: () => [createEmbeddings([2, 3]), { axis: 1 }], optionsIndex: 1 },
  { name: 'packBits', args: () => [createEmbeddings([2, 3], 'int8')], optionsIndex: 1 },
  {
    name: 'searchVectors',
    args: () => [createEmbeddings([3, 2]), createEmbeddings([3, 2]), { k: 2, metric: 'cosine' }],
  },
];
