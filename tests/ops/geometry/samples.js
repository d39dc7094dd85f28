const createImage = () => ({ data: Uint8Array.from({ length: 72 }, (_, i) => (i * 37) % 256), width: 6, height: 4 });
const createPoints = () => ({ dtype: 'float32', data: Float32Array.of(1, 2, 30, 4, 15, 26), shape: [3, 2] });
const createTransform = () => ({
  scaleX: 0.5,
  scaleY: 0.25,
  offsetX: 2,
  offsetY: 1,
  imageWidth: 24,
  imageHeight: 32,
  tensorWidth: 16,
  tensorHeight: 10,
});
const createMatrix = () => ({ dtype: 'float64', data: Float64Array.of(0.8, 0.6, -1, -0.6, 0.8, 2), shape: [2, 3] });

/** One region of 12 × 6 pixels. */
function createProbabilities() {
  const data = new Float32Array(160);
  for (let y = 2; y < 8; y++) data.fill(0.875, 16 * y + 2, 16 * y + 14);
  return { dtype: 'float32', data, shape: [1, 1, 10, 16] };
}

export default [
  {
    name: 'warpImage',
    args: () => [createImage(), { matrix: createMatrix(), width: 5, height: 3, border: 'constant', padValue: 114 }],
    optionsIndex: 1,
  },
  {
    name: 'warpImage',
    args: () => [
      createImage(),
      {
        quad: { dtype: 'float32', data: Float32Array.of(1, 0, 5, 0.5, 6, 4, 0, 3), shape: [4, 2] },
        filter: 'cubic',
        border: 'replicate',
      },
    ],
    optionsIndex: 1,
  },
  {
    name: 'estimateSimilarity',
    args: () => [
      createPoints(),
      { dtype: 'float32', data: Float32Array.of(0, 0, 3, 14, -10, 9), shape: [3, 2] },
      { out: undefined },
    ],
    optionsIndex: 2,
  },
  { name: 'mapPoints', args: () => [createPoints(), { transform: createTransform(), clip: true }], optionsIndex: 1 },
  { name: 'mapPoints', args: () => [createPoints(), { matrix: createMatrix() }], optionsIndex: 1 },
  {
    name: 'decodeTextBoxes',
    args: () => [
      createProbabilities(),
      { threshold: 0.25, boxThreshold: 0.5, unclipRatio: 1.25, transform: createTransform() },
    ],
  },
];
