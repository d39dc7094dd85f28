import { tensor } from 'tensorlane';

const createScores = (dtype = 'float32') => tensor([1, -2, 3, 4, 5, -6], { shape: [2, 3], dtype });

export default [
  { name: 'softmax', args: () => [createScores(), { axis: 0 }], optionsIndex: 1 },
  { name: 'logSoftmax', args: () => [createScores('float16'), { axis: -1 }], optionsIndex: 1 },
  { name: 'sigmoid', args: () => [createScores()], optionsIndex: 1 },
  { name: 'standardize', args: () => [createScores(), { axis: 1, epsilon: 1e-5, variance: true }], optionsIndex: 1 },
  { name: 'argMax', args: () => [createScores('int8'), { axis: 1, keepDims: true }], optionsIndex: 1 },
  { name: 'topK', args: () => [createScores(), { k: 2, axis: 1, largest: false }] },
  {
    name: 'sampleLogits',
    args: () => [
      tensor([1, -2, 3, 4, 5, -6], { shape: [1, 6], dtype: 'float32' }),
      {
        temperature: 2,
        topK: 4,
        topP: 0.9,
        minP: 0.1,
        repetitionPenalty: 1.5,
        history: [4, 1],
        suppress: [3],
        random: 0.5,
      },
    ],
  },
];
