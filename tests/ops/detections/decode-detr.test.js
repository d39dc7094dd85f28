import { decodeDetr } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, createRandom, FLOAT_DTYPES } from '../../support/random.js';
import { expectTensor, getValues } from '../../support/values.js';
import {
  computeSigmoid,
  convertCenterToCorners,
  createFloats,
  getResultDType,
  mapToImage,
  TRANSFORM,
} from './reference.js';

const { exp, floor, max } = Math;

/** `{ index, score }` of every candidate, where `index` is into the flattened logits. */
function computeScores(logits, classCount, activation) {
  if (activation === 'sigmoid') return logits.map((logit, index) => ({ index, score: computeSigmoid(logit) }));
  return Array.from({ length: logits.length / classCount }, (_, query) => {
    const row = logits.slice(query * classCount, (query + 1) * classCount);
    const best = max(...row.slice(0, -1));
    return {
      index: query * classCount + row.indexOf(best),
      score: 1 / row.reduce((sum, logit) => sum + exp(logit - best), 0),
    };
  });
}

function expectReferenceResult(random, dtype, queryCount, classCount, activation, scoreThreshold) {
  const inputs = [
    random.tensor(dtype, [1, queryCount, classCount], { spread: 8 }),
    random.tensor(dtype, [1, queryCount, 4], { spread: 1 }),
  ];
  const result = runOnEveryMemoryKind(inputs, (logits, boxes) =>
    decodeDetr(logits, boxes, { activation, scoreThreshold, transform: TRANSFORM }),
  );
  const candidates = computeScores(getValues(inputs[0]), classCount, activation);
  const expected = candidates
    .filter(({ score }) => score > scoreThreshold)
    .sort((a, b) => b.score - a.score)
    .slice(0, queryCount);
  const [resultDType, shape, tolerance] = [getResultDType(dtype), [expected.length], { rtol: 1e-5 }];
  expectTensor(
    result.scores,
    resultDType,
    shape,
    expected.map(({ score }) => score),
    tolerance,
  );

  // Softmax scores that are within rounding of each other may be in either order.
  const indices = Array.from(result.indices.data, (query, i) => query * classCount + result.classes.data[i]);
  const scoresByIndex = new Map(candidates.map(({ index, score }) => [index, score]));
  expectTensor(
    result.scores,
    resultDType,
    shape,
    indices.map((index) => scoresByIndex.get(index)),
    tolerance,
  );
  expect(new Set(indices).size).toBe(indices.length);
  if (activation === 'sigmoid') expect(indices).toEqual(expected.map(({ index }) => index));
  const pixels = getValues(inputs[1]).map(
    (value, i) => value * (i % 2 ? TRANSFORM.tensorHeight : TRANSFORM.tensorWidth),
  );
  const corners = indices.flatMap((index) => convertCenterToCorners(pixels.slice(4 * floor(index / classCount))));
  expectTensor(result.boxes, resultDType, [expected.length, 4], mapToImage(corners));
}

test('matches the reference implementation', () => {
  checkProperty(80, (random) =>
    expectReferenceResult(
      random,
      random.pickOne(FLOAT_DTYPES),
      random.nextInt(0, 40),
      random.nextInt(2, 40),
      random.pickOne(['softmax', 'sigmoid']),
      random.pickOne([0.47, 0, -1, 0.13, 0.97, 1]),
    ),
  );
});

test.each(['softmax', 'sigmoid'])('matches the reference implementation across tiles: %s', (activation) => {
  expectReferenceResult(createRandom(1), 'float32', 300, 91, activation, 0.13);
});

describe('one query', () => {
  const boxes = createFloats([0.5, 0.5, 0.25, 0.5], [1, 1, 4]);
  const decodeRow = (row, options) => decodeDetr([[row]], boxes, { transform: TRANSFORM, ...options });

  test('never returns the last class of softmax', () => {
    expect([...decodeRow([0, 1, 9], { activation: 'softmax', scoreThreshold: 0 }).classes.data]).toEqual([1]);
  });

  test('drops a score that equals the default threshold, 0.5', () => {
    expect(decodeRow([0, 0], { activation: 'softmax' }).scores.shape).toEqual([0]);
    expect(decodeRow([0], { activation: 'sigmoid' }).scores.shape).toEqual([0]);
  });

  test('orders saturated sigmoids by logit, and skips NaN', () => {
    expect([...decodeRow([50, Number.NaN, 60], { activation: 'sigmoid' }).classes.data]).toEqual([2]);
  });

  test('rejects invalid shapes and options', () => {
    const options = { activation: 'sigmoid', transform: TRANSFORM };
    expectError(() => decodeRow([1], {}), TypeError, /decodeDetr: activation/);
    expectError(() => decodeRow([1], { activation: 'relu' }), RangeError, /activation/);
    expectError(() => decodeRow([1], { ...options, transform: undefined }), TypeError, /transform/);
    expectError(() => decodeRow([1], { ...options, scoreThreshold: Number.NaN }), RangeError, /scoreThreshold/);
    expectError(() => decodeRow([1], { activation: 'softmax' }), RangeError, /C >= 2.*\[1, 1, 1\]/);
    expectError(() => decodeDetr([[[1], [2]]], boxes, options), RangeError, /boxes must have shape \[1, 2, 4\]/);
  });
});
