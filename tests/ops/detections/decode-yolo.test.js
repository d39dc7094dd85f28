import { decodeYolo, tensor } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty, createRandom, FLOAT_DTYPES } from '../../support/random.js';
import { expectTensor } from '../../support/values.js';
import {
  computeReferenceNms,
  convertCenterToCorners,
  createFloats,
  getResultDType,
  mapToImage,
  TRANSFORM,
} from './reference.js';

const { floor, max } = Math;
const FORMATS = ['v8', 'v5', 'end2end'];

/** From one row of channels per anchor. */
function createOutput(rows, format = 'v8', dtype = 'float32') {
  return tensor([format === 'v8' ? rows[0].map((_, i) => rows.map((row) => row[i])) : rows], { dtype });
}

function createAnchor(random, { format, classCount, extraCount, density }) {
  const nextInt = (limit) => floor(random.nextFloat() * limit);
  const createList = (length, createValue) => Array.from({ length }, createValue);
  const isObject = random.nextFloat() < density;
  const nextScore = () => nextInt(isObject ? 17 : 5) / 16;
  const box = createList(4, () => 3 + nextInt(40));
  const extras = createList(extraCount, () => nextInt(200) / 4 - 25);
  const confidence = nextScore();
  if (format === 'end2end') {
    const label = nextInt(classCount);
    return { box, channels: [confidence, label], score: confidence, label, extras };
  }
  const scores = createList(classCount, nextScore);
  const best = max(...scores);
  const [channels, score] = format === 'v5' ? [[confidence, ...scores], confidence * best] : [scores, best];
  return { box, channels, score, label: scores.indexOf(best), extras };
}

function expectReferenceResult(random, settings) {
  const { dtype, format, anchorCount, classCount, extraCount, agnostic, normalized, maxDetections = 300 } = settings;
  const anchors = Array.from({ length: anchorCount }, () => createAnchor(random, settings));
  const normalize = (value, i) =>
    normalized ? value / (i % 2 ? TRANSFORM.tensorHeight : TRANSFORM.tensorWidth) : value;
  const rows = anchors.map(({ box, channels, extras }) => [...box.map(normalize), ...channels, ...extras]);
  const options = { format, agnostic, normalized, maxDetections, transform: TRANSFORM };
  if (extraCount > 0) options.classCount = classCount;
  const result = runOnEveryMemoryKind([createOutput(rows, format, dtype)], (output) => decodeYolo(output, options));

  const boxes = anchors.map(({ box }) => (format === 'end2end' ? box : convertCenterToCorners(box)));
  const [scores, labels] = [anchors.map(({ score }) => score), anchors.map(({ label }) => label)];
  const iouThreshold = format === 'end2end' ? Infinity : 0.45;
  const kept = computeReferenceNms(dtype, boxes, scores, agnostic ? undefined : labels, {
    iouThreshold,
    scoreThreshold: 0.25,
    maxDetections,
  });
  const select = (values) => kept.flatMap((i) => values[i]);
  const resultDType = getResultDType(dtype);
  expectTensor(result.indices, 'int32', [kept.length], kept);
  expectTensor(result.boxes, resultDType, [kept.length, 4], mapToImage(select(boxes)));
  expectTensor(result.scores, resultDType, [kept.length], select(scores));
  expectTensor(result.classes, 'int32', [kept.length], select(labels));
  expectTensor(result.extras, resultDType, [kept.length, extraCount], select(anchors.map(({ extras }) => extras)));
}

test('matches the reference implementation', () => {
  checkProperty(100, (random) =>
    expectReferenceResult(random, {
      dtype: random.pickOne(FLOAT_DTYPES),
      format: random.pickOne(FORMATS),
      anchorCount: random.nextInt(1, 100),
      classCount: random.pickOne([1, 3, 40]),
      extraCount: random.pickOne([0, 1, 32]),
      density: random.pickOne([0.05, 1]),
      agnostic: random.nextBoolean(),
      normalized: random.nextBoolean(),
      maxDetections: random.pickOne([300, 5, 0]),
    }),
  );
});

test.each([
  ['v8', 'float32', 16_400, 5],
  ['v8', 'float16', 4200, 9],
  ['v5', 'float32', 4200, 20],
  ['v5', 'float64', 2100, 9],
  ['end2end', 'float16', 4200, 9],
])('matches the reference implementation across tiles: %s, %s', (format, dtype, anchorCount, classCount) => {
  expectReferenceResult(createRandom(3), { dtype, format, anchorCount, classCount, extraCount: 2, density: 0.03 });
});

test('finds the class in a v5 row that is longer than a tile', () => {
  const data = new Float32Array(300_000);
  data.set([4, 4, 2, 2, 0.5]);
  data[290_005] = 0.75;
  const { scores, classes } = decodeYolo({ data, shape: [1, 1, data.length] }, { format: 'v5' });
  expect([...scores.data, ...classes.data]).toEqual([0.375, 290_000]);
});

test('drops an anchor with a NaN score', () => {
  expectTensor(decodeYolo(createOutput([[4, 4, 2, 2, 0.9, Number.NaN]])).boxes, 'float32', [0, 4], []);
});

test('accepts an output with no anchors', () => {
  expectTensor(decodeYolo(createFloats([], [1, 84, 0]), { classCount: 80 }).extras, 'float32', [0, 0], []);
});

test('returns float32 for a Float16Array', () => {
  const { boxes, scores } = decodeYolo({
    type: 'float16',
    dims: [1, 5, 1],
    data: Float16Array.of(100, 60, 40, 20, 0.75),
  });
  expect([boxes.data, scores.data]).toEqual([Float32Array.of(80, 50, 120, 70), Float32Array.of(0.75)]);
});

test('needs the sizes of transform only for normalized boxes', () => {
  const output = createOutput([[100, 60, 40, 20, 0.75]]);
  const transform = { scaleX: 0.5, scaleY: 0.5, offsetX: 0, offsetY: 10 };
  expectTensor(decodeYolo(output, { transform }).boxes, 'float32', [1, 4], [160, 80, 240, 120]);
  expectError(() => decodeYolo(output, { transform, normalized: true }), TypeError, /transform\.\w+Width/);
  expectError(() => decodeYolo(output, { normalized: true }), TypeError, /transform.*normalized/);
});

describe('an output of another kind', () => {
  const endToEndRows = [[80, 50, 120, 70, 0.9, 3], ...Array(299).fill([10, 10, 30, 30, 0.001, 0])];

  test.each([
    ['pose without classCount', createOutput([[100, 60, 40, 20, 0.9, 105, 55, 0.8]]), {}],
    ['v5 segmentation without classCount', createOutput([[9, 9, 4, 4, 0.5, 0.9, 1.5]], 'v5'), { format: 'v5' }],
    ['end2end as v8', createOutput(endToEndRows, 'end2end'), {}],
    ['end2end as v5', createOutput(endToEndRows, 'end2end'), { format: 'v5' }],
    ['v8 as end2end', createOutput(Array(9).fill([9, 9, 4, 4, 0.5])), { format: 'end2end' }],
    ['logits below scoreThreshold', createOutput([[9, 9, 4, 4, 2]]), { scoreThreshold: 3 }],
  ])('names classCount and end2end: %s', (_, output, options) => {
    expectError(() => decodeYolo(output, options), RangeError, /at most 1/, /classCount/, /end2end/);
  });

  test('names normalized if every candidate is within ±2', () => {
    const rows = [[0.5, 0.5, 0.25, 0.25, 0.9]];
    expectError(() => decodeYolo(createOutput(rows), { transform: TRANSFORM }), RangeError, /normalized/);
    expect(decodeYolo(createOutput(rows)).scores.shape).toEqual([1]);
    expect(decodeYolo(createOutput([...rows, [9, 9, 4, 4, 0.5]]), { transform: TRANSFORM }).scores.shape).toEqual([2]);
  });
});

test('rejects invalid shapes and options', () => {
  const output = createOutput([[4, 4, 2, 2, 0.9]]);
  expectError(() => decodeYolo(output, { format: 'v5' }), RangeError, /decodeYolo: output.*5 \+ C.*\[1, 5, 1\]/);
  expectError(() => decodeYolo(output, { format: 'v9' }), RangeError, /format/);
  expectError(() => decodeYolo(output, { classCount: 0 }), RangeError, /classCount must be at least 1/);
  expectError(() => decodeYolo(output, { classCount: 2 }), RangeError, /classCount must be at most 1.*received 2/);
  expectError(() => decodeYolo(output, { transform: { ...TRANSFORM, scaleY: 0 } }), RangeError, /transform.scaleY/);
  expectError(() => decodeYolo(output, { transform: { scaleX: 1, scaleY: 1 } }), TypeError, /transform.offsetX/);
  expectError(() => decodeYolo([[[0, 0, 4, 4, 0.9, -1]]], { format: 'end2end' }), RangeError, /class index.*-1/);
});
