import { cast, decodeDetr, decodeMediaPipe, decodeYolo, type ImageTransform, nms, tensor } from 'tensorlane';
import { decodeDetrLoop, decodeMediaPipeLoop, decodeYoloLoop, nmsLoop } from '../baselines/detections-loops.js';
import { createLoopBaseline } from '../baselines/javascript.js';
import { createOrtBaseline } from '../baselines/ort.js';
import { createTfjsBaseline, tf } from '../baselines/tfjs.js';
import { type BenchmarkCase, defineCase, formatTensor, type Kind } from '../harness/case.js';
import { createRandom, createRandomTensor } from '../harness/data.js';

const IMAGE_SIZE = 640;

const createFloats = (values: number[], shape: number[]) => tensor(values, { dtype: 'float32', shape });
const getScores = (detections: { score: number }[]) => detections.map(({ score }) => score);

function createTransform(tensorSize: number): ImageTransform {
  return {
    scaleX: tensorSize / IMAGE_SIZE,
    scaleY: tensorSize / IMAGE_SIZE,
    offsetX: 0,
    offsetY: 0,
    imageWidth: IMAGE_SIZE,
    imageHeight: IMAGE_SIZE,
    tensorWidth: tensorSize,
    tensorHeight: tensorSize,
  };
}

/** Boxes as center x, center y, width and height, each a perturbation of one of `objectCount` objects. */
function createProposals(count: number, objectCount: number, classCount: number) {
  const random = createRandom(3);
  const perturb = (value: number) => value + 16 * (random() - 0.5);
  const objects = Array.from({ length: objectCount }, () => [
    IMAGE_SIZE * random(),
    IMAGE_SIZE * random(),
    20 + 100 * random(),
    20 + 100 * random(),
  ]);
  return Array.from({ length: count }, (_, i) => ({
    box: objects[i % objectCount].map(perturb),
    score: random(),
    label: (i % objectCount) % classCount,
  }));
}

interface NmsVariant {
  classCount?: number;
  scoreThreshold?: number;
  maxDetections?: number;
}

function createNmsCase(count: number, objectCount: number, kind: Kind, variant: NmsVariant = {}): BenchmarkCase {
  const { classCount, scoreThreshold = 0, maxDetections = count } = variant;
  const details = Object.entries(variant).map(([name, value]) => `, ${name} ${value}`);
  return defineCase(`nms ${count} boxes of ${objectCount} objects${details.join('')}`, kind, () => {
    const proposals = createProposals(count, objectCount, classCount ?? 1);
    const corners = proposals.flatMap(({ box: [x, y, w, h] }) => [x - w / 2, y - h / 2, x + w / 2, y + h / 2]);
    const boxes = createFloats(corners, [count, 4]);
    const scores = createFloats(getScores(proposals), [count]);
    const labels = Int32Array.from(proposals, ({ label }) => label);
    // The libraries take no class per box, so each class's boxes are offset to a region of their own, untimed.
    const offsetBoxes = createFloats(
      corners.map((corner, i) => corner + 1024 * (i % 2 ? labels[i >> 2] >> 3 : labels[i >> 2] & 7)),
      [count, 4],
    );
    const classes = classCount ? labels : undefined;
    const onnxInputs = [
      { ...offsetBoxes, shape: [1, count, 4] },
      { ...scores, shape: [1, 1, count] },
    ];
    const constants = [
      cast([maxDetections], { dtype: 'int64' }),
      createFloats([0.5], [1]),
      createFloats([scoreThreshold], [1]),
    ];
    return {
      inputs: classes ? [boxes, scores, tensor(classes)] : [boxes, scores],
      takesOut: false,
      run: (inputs) =>
        nms(inputs[0], inputs[1], { iouThreshold: 0.5, scoreThreshold, maxDetections, classes: inputs[2] }),
      baselines: [
        createOrtBaseline(
          { op: 'NonMaxSuppression', inputs: onnxInputs, constants },
          { getValues: ([triples]) => Array.from(triples as BigInt64Array, Number).filter((_, i) => i % 3 === 2) },
        ),
        createTfjsBaseline([offsetBoxes, scores], (b, s) =>
          tf.image.nonMaxSuppression(b as tf.Tensor2D, s as tf.Tensor1D, maxDetections, 0.5, scoreThreshold),
        ),
        createLoopBaseline(nmsLoop, [boxes.data, scores.data, classes, 0.5, scoreThreshold, maxDetections]),
      ],
    };
  });
}

/** Ten anchors respond to each object, and the rest are background. */
function createYoloCase(
  format: 'v8' | 'v5',
  classCount: number,
  anchorCount: number,
  objectCount: number,
): BenchmarkCase {
  const isV5 = format === 'v5';
  const channelCount = classCount + (isV5 ? 5 : 4);
  const shape = isV5 ? [1, anchorCount, channelCount] : [1, channelCount, anchorCount];
  const name = `decodeYolo ${format} ${formatTensor('float32', shape)}, ${objectCount} objects`;
  return defineCase(name, 'prePostProcessing', () => {
    const x = createRandomTensor('float32', shape, [0, 0.01]);
    const proposals = createProposals(10 * objectCount, objectCount, classCount);
    for (const [i, { box, score, label }] of proposals.entries()) {
      const anchor = Math.floor((i * anchorCount) / proposals.length);
      const getIndex = (channel: number) => (isV5 ? anchor * channelCount + channel : channel * anchorCount + anchor);
      for (const [channel, value] of (isV5 ? [...box, 0.9] : box).entries()) x.data[getIndex(channel)] = value;
      x.data[getIndex(channelCount - classCount + label)] = score;
    }
    return {
      inputs: [x],
      takesOut: false,
      // v5 needs one cache line per anchor, for its objectness.
      bytesRead: isV5 ? Math.min(64 * anchorCount, x.data.byteLength) : undefined,
      run: ([output]) => decodeYolo(output, { format }),
      getValues: ({ scores }) => scores.data,
      baselines: [createLoopBaseline(decodeYoloLoop, [x.data, anchorCount, isV5, nmsLoop], { getValues: getScores })],
    };
  });
}

function createDetrCase(
  activation: 'softmax' | 'sigmoid',
  queryCount: number,
  classCount: number,
  objectCount: number,
): BenchmarkCase {
  const shape = [1, queryCount, classCount];
  const name = `decodeDetr ${activation} ${formatTensor('float32', shape)}, ${objectCount} objects`;
  return defineCase(name, 'prePostProcessing', () => {
    const isSoftmax = activation === 'softmax';
    const logits = createRandomTensor('float32', shape, [-9, -2]);
    if (isSoftmax) for (let query = 1; query <= queryCount; query++) logits.data[query * classCount - 1] = 1;
    for (const [i, { score, label }] of createProposals(objectCount, objectCount, classCount - 1).entries()) {
      logits.data[Math.floor((i * queryCount) / objectCount) * classCount + label] = 2 + 4 * score;
    }
    const boxes = createRandomTensor('float32', [1, queryCount, 4], [0, 1]);
    const transform = createTransform(IMAGE_SIZE);
    return {
      inputs: [logits, boxes],
      takesOut: false,
      run: (inputs) => decodeDetr(inputs[0], inputs[1], { activation, transform }),
      getValues: ({ scores }) => scores.data,
      baselines: [
        createLoopBaseline(decodeDetrLoop, [logits.data, boxes.data, isSoftmax, IMAGE_SIZE], {
          getValues: getScores,
          tolerance: 1e-5,
        }),
      ],
    };
  });
}

/** The eight anchors nearest to each object respond to it. */
function createMediaPipeCase(tensorSize: number, strides: number[], keypointCount: number, objectCount: number) {
  const anchors = [...new Set(strides)].flatMap((stride) => {
    const size = tensorSize / stride;
    const perCell = 2 * strides.filter((other) => other === stride).length;
    return Array.from({ length: size * size * perCell }, (_, i) => {
      const cell = Math.floor(i / perCell);
      return [((cell % size) + 0.5) * stride, (Math.floor(cell / size) + 0.5) * stride];
    });
  });
  const shape = [1, anchors.length, 4 + 2 * keypointCount];
  const name = `decodeMediaPipe ${formatTensor('float32', shape)}, ${objectCount} objects`;
  return defineCase(name, 'prePostProcessing', () => {
    const regressions = createRandomTensor('float32', shape);
    const logits = createRandomTensor('float32', [1, anchors.length, 1], [-20, -2]);
    const random = createRandom(4);
    for (let object = 0; object < objectCount; object++) {
      const [x, y] = [tensorSize * random(), tensorSize * random()];
      const getDistance = (i: number) => Math.hypot(anchors[i][0] - x, anchors[i][1] - y);
      for (const i of [...anchors.keys()].sort((a, b) => getDistance(a) - getDistance(b)).slice(0, 8)) {
        regressions.data.set([x - anchors[i][0] + random(), y - anchors[i][1] + random(), 24, 24], i * shape[2]);
        logits.data[i] = 0.1 + 3 * random();
      }
    }
    const transform = createTransform(tensorSize);
    const loopArguments = [regressions.data, logits.data, Float32Array.from(anchors.flat()), transform.scaleX] as const;
    return {
      inputs: [regressions, logits],
      takesOut: false,
      bytesRead: logits.data.byteLength,
      run: (inputs) => decodeMediaPipe(inputs[0], inputs[1], { strides, transform }),
      getValues: ({ boxes }) => boxes.data,
      baselines: [
        createLoopBaseline(decodeMediaPipeLoop, [...loopArguments], {
          getValues: (detections) => detections.flatMap(({ points }) => points.slice(0, 4)),
          tolerance: 1e-5,
        }),
      ],
    };
  });
}

export default [
  createNmsCase(16, 4, 'small'),
  createNmsCase(1000, 50, 'prePostProcessing'),
  createNmsCase(1000, 100, 'prePostProcessing', { classCount: 20 }),
  createNmsCase(5000, 2000, 'prePostProcessing'),
  createNmsCase(8400, 100, 'prePostProcessing', { scoreThreshold: 0.9 }),
  createNmsCase(30_000, 1000, 'prePostProcessing', { classCount: 80, maxDetections: 300 }),
  createYoloCase('v8', 80, 2100, 5),
  createYoloCase('v8', 80, 8400, 20),
  createYoloCase('v8', 1, 8400, 50),
  createYoloCase('v8', 601, 8400, 20),
  createYoloCase('v5', 80, 25_200, 20),
  createYoloCase('v5', 1, 25_200, 50),
  createDetrCase('softmax', 100, 92, 5),
  createDetrCase('sigmoid', 300, 80, 10),
  createDetrCase('sigmoid', 900, 366, 40),
  createMediaPipeCase(128, [8, 16, 16, 16], 6, 1),
  createMediaPipeCase(128, [8, 16, 16, 16], 6, 5),
  createMediaPipeCase(192, [8, 16, 16, 16], 7, 2),
];
