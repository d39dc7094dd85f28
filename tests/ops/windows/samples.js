import { createWindowStream, tensor } from 'tensorlane';

const createSignal = () => tensor([1, 2, 3, 4, 5, 6, 7], { dtype: 'float32' });
const createMatrix = () => tensor([1, -2, 3, 4, 5, -6], { shape: [2, 3], dtype: 'int16' });

function createStartedStream() {
  const stream = createWindowStream({ width: 3, step: 2 });
  stream.push(createSignal());
  return stream;
}

export default [
  { name: 'slidingWindow', args: () => [createSignal(), { width: 3, step: 2, axis: -1, padEnd: 9 }], optionsIndex: 1 },
  { name: 'slidingWindow', args: () => [['a', 'b', 'c'], { width: 2, padEnd: '' }] },
  { name: 'unfold', args: () => [createMatrix(), { axis: 1, width: 2, step: 1 }], optionsIndex: 1 },
  { name: 'createWindowStream', args: () => [{ width: 3, step: 2 }] },
  { name: 'createWindowStream().push', create: createStartedStream, args: () => [createSignal()] },
  { name: 'createWindowStream().flush', create: createStartedStream, args: () => [{ padEnd: 9 }] },
  { name: 'pad', args: () => [createMatrix(), { pads: [1, 0, 0, 2], mode: 'constant', value: 7 }], optionsIndex: 1 },
  { name: 'pad', args: () => [createMatrix(), { pads: [1, 4, 3, 2], mode: 'reflect' }], optionsIndex: 1 },
  {
    name: 'padBatch',
    args: () => [[createSignal(), [1, 2]], { value: -1, length: 8, side: 'left', dtype: 'int64', maskDtype: 'bool' }],
  },
  { name: 'transpose', args: () => [createMatrix(), { perm: [1, 0] }], optionsIndex: 1 },
  { name: 'outputShape.slidingWindow', args: () => [[7], { width: 3, step: 2, axis: 0, padEnd: 0 }] },
  { name: 'outputShape.unfold', args: () => [[2, 3], { axis: 1, width: 2, step: 1 }] },
  { name: 'outputShape.pad', args: () => [[2, 3], { pads: [1, 0, 0, 2], mode: 'edge', value: 0 }] },
];
