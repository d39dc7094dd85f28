import { decodeMediaPipe, tensor } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, createRandom, FLOAT_DTYPES } from '../../support/random.js';
import { expectTensor, getValues } from '../../support/values.js';
import {
  computeIou,
  computeSigmoid,
  convertCenterToCorners,
  getResultDType,
  mapToImage,
  TRANSFORM,
} from './reference.js';

const { abs, ceil, floor } = Math;

function createAnchors(strides, { tensorWidth, tensorHeight }) {
  const layers = [];
  for (const stride of strides) {
    if (layers.at(-1)?.stride === stride) layers.at(-1).perCell += 2;
    else layers.push({ stride, perCell: 2 });
  }
  return layers.flatMap(({ stride, perCell }) => {
    const [columnCount, rowCount] = [ceil(tensorWidth / stride), ceil(tensorHeight / stride)];
    return Array.from({ length: rowCount * columnCount * perCell }, (_, i) => [
      (((floor(i / perCell) % columnCount) + 0.5) * tensorWidth) / columnCount,
      ((floor(i / perCell / columnCount) + 0.5) * tensorHeight) / rowCount,
    ]);
  });
}

function computeWeightedNms(candidates, iouThreshold) {
  const detections = [];
  let remaining = candidates.toSorted((a, b) => b.score - a.score);
  while (remaining.length > 0) {
    const [best] = remaining;
    const cluster = remaining.filter((other) => other === best || computeIou(best.points, other.points) > iouThreshold);
    remaining = remaining.filter((other) => !cluster.includes(other));
    const computeSum = (getValue) => cluster.reduce((sum, member) => sum + member.score * getValue(member), 0);
    const points = best.points.map((_, i) => computeSum((member) => member.points[i]) / computeSum(() => 1));
    detections.push({ score: best.score, points: mapToImage(points) });
  }
  return detections;
}

function expectReferenceResult(random, dtype, keypointCount, options) {
  const { strides, transform, scoreThreshold = 0.5, iouThreshold = 0.3 } = options;
  const anchors = createAnchors(strides, transform);
  const rowLength = 4 + 2 * keypointCount;
  const values = getValues(random.tensor('float64', [anchors.length * rowLength], { spread: 5 })).map((value, i) =>
    i % rowLength === 2 || i % rowLength === 3 ? 4 * abs(value) : value,
  );
  const inputs = [
    tensor(values, { dtype, shape: [1, anchors.length, rowLength] }),
    random.tensor(dtype, [1, anchors.length, 1], { spread: 8 }),
  ];
  const result = runOnEveryMemoryKind(inputs, (regressions, logits) => decodeMediaPipe(regressions, logits, options));

  const candidates = getValues(inputs[1]).flatMap((logit, i) => {
    if (!(computeSigmoid(logit) > scoreThreshold)) return [];
    const row = values.slice(i * rowLength, (i + 1) * rowLength);
    const points = row.map((value, j) => (j === 2 || j === 3 ? value : value + anchors[i][j % 2]));
    return { score: computeSigmoid(logit), points: [...convertCenterToCorners(points), ...points.slice(4)] };
  });
  const expected = computeWeightedNms(candidates, iouThreshold);
  const expectField = (actual, shape, getField) =>
    expectTensor(actual, getResultDType(dtype), [expected.length, ...shape], expected.flatMap(getField), {
      atol: 1e-6,
      rtol: 1e-6,
    });
  expectField(result.scores, [], ({ score }) => score);
  expectField(result.boxes, [4], ({ points }) => points.slice(0, 4));
  expectField(result.keypoints, [keypointCount, 2], ({ points }) => points.slice(4));
}

test('matches the reference implementation', () => {
  checkProperty(60, (random) =>
    expectReferenceResult(random, random.pickOne(FLOAT_DTYPES), random.pickOne([0, 1, 6]), {
      strides: Array.from({ length: random.nextInt(1, 4) }, () => random.pickOne([100, 16, 16, 12, 8])),
      transform: TRANSFORM,
      scoreThreshold: random.pickOne([undefined, 0.9, 1, 0]),
      iouThreshold: random.pickOne([undefined, 0, 0.7, 1]),
    }),
  );
});

test('matches the reference implementation across tiles, with over 1,024 detections', () => {
  const transform = { ...TRANSFORM, tensorWidth: 400, tensorHeight: 340 };
  expectReferenceResult(createRandom(1), 'float32', 1, { strides: [4, 32], transform, scoreThreshold: 0.9984 });
});

describe('two anchors', () => {
  const regressions = [
    [
      [0, 0, 8, 8],
      [0, 0, 8, 8],
    ],
  ];
  const logits = [[[1], [2]]];
  const options = { strides: [64], transform: TRANSFORM };

  test('drops a NaN logit, and accepts infinite ones', () => {
    const decodeScores = (pair) => [...decodeMediaPipe(regressions, [pair], options).scores.data];
    expect(decodeScores([[Number.NaN], [-Infinity]])).toEqual([]);
    expect(decodeScores([[Number.NaN], [Infinity]])).toEqual([1]);
  });

  test('rejects invalid shapes and options', () => {
    const decodeWith = (overrides) => () => decodeMediaPipe(regressions, logits, { ...options, ...overrides });
    expectError(
      decodeWith({ strides: [32] }),
      RangeError,
      /decodeMediaPipe: regressions must have 4 anchors.*received 2/,
    );
    expectError(decodeWith({ strides: [] }), RangeError, /strides/);
    expectError(decodeWith({ strides: [0] }), RangeError, /strides.*\[0\]/);
    expectError(decodeWith({ strides: Array(17).fill(8) }), RangeError, /at most 16 entries, received 17/);
    expectError(decodeWith({ strides: undefined }), TypeError, /strides/);
    expectError(decodeWith({ transform: undefined }), TypeError, /transform/);
    expectError(decodeWith({ iouThreshold: 2 }), RangeError, /iouThreshold/);
    expectError(() => decodeMediaPipe(logits, regressions, options), RangeError, /4 \+ 2P.*\[1, 2, 1\]/);
    expectError(
      () => decodeMediaPipe(regressions, [[1, 2]], options),
      RangeError,
      /logits must have shape \[1, 2, 1\]/,
    );
  });
});
