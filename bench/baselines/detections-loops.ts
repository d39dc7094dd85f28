// The JavaScript baselines of the detections cases. Each may use only its arguments and globals.

export function nmsLoop(
  boxes: ArrayLike<number>,
  scores: ArrayLike<number>,
  classes: ArrayLike<number> | undefined,
  iouThreshold: number,
  scoreThreshold: number,
  maxDetections: number,
): number[] {
  const order: number[] = [];
  for (let i = 0; i < scores.length; i++) if (scores[i] > scoreThreshold) order.push(i);
  order.sort((a, b) => scores[b] - scores[a]);
  const kept: number[] = [];
  const keptByClass: number[][] = [];
  for (let rank = 0; rank < order.length && kept.length < maxDetections; rank++) {
    const i = order[rank];
    const x1 = boxes[4 * i];
    const y1 = boxes[4 * i + 1];
    const x2 = boxes[4 * i + 2];
    const y2 = boxes[4 * i + 3];
    const area = (x2 - x1) * (y2 - y1);
    const label = classes ? classes[i] : 0;
    keptByClass[label] ??= [];
    const others = keptByClass[label];
    let isKept = true;
    for (let j = 0; isKept && j < others.length; j += 5) {
      if (others[j] >= x2 || others[j + 2] <= x1 || others[j + 1] >= y2 || others[j + 3] <= y1) continue;
      const intersection =
        (Math.min(x2, others[j + 2]) - Math.max(x1, others[j])) *
        (Math.min(y2, others[j + 3]) - Math.max(y1, others[j + 1]));
      isKept = intersection / (area + others[j + 4] - intersection) <= iouThreshold;
    }
    if (!isKept) continue;
    kept.push(i);
    others.push(x1, y1, x2, y2, area);
  }
  return kept;
}

/** With the default thresholds. Like YOLOv5, it tests an anchor's objectness first. */
export function decodeYoloLoop(x: Float32Array, anchorCount: number, isV5: boolean, suppress: typeof nmsLoop) {
  const channelCount = x.length / anchorCount;
  const boxes: number[] = [];
  const scores: number[] = [];
  const classes: number[] = [];
  const addCandidate = (offset: number, stride: number, score: number, label: number): void => {
    const [centerX, centerY] = [x[offset], x[offset + stride]];
    const halfWidth = x[offset + 2 * stride] / 2;
    const halfHeight = x[offset + 3 * stride] / 2;
    boxes.push(centerX - halfWidth, centerY - halfHeight, centerX + halfWidth, centerY + halfHeight);
    scores.push(score);
    classes.push(label);
  };
  if (isV5) {
    for (let offset = 0; offset < x.length; offset += channelCount) {
      if (x[offset + 4] <= 0.25) continue;
      let best = offset + 5;
      for (let i = offset + 6; i < offset + channelCount; i++) if (x[i] > x[best]) best = i;
      addCandidate(offset, 1, Math.fround(x[best] * x[offset + 4]), best - offset - 5);
    }
  } else {
    const bestScores = new Float32Array(anchorCount).fill(0.25);
    const labels = new Int32Array(anchorCount);
    for (let c = 0, offset = 4 * anchorCount; c < channelCount - 4; c++, offset += anchorCount) {
      for (let i = 0; i < anchorCount; i++) {
        if (x[offset + i] > bestScores[i]) {
          bestScores[i] = x[offset + i];
          labels[i] = c;
        }
      }
    }
    for (let i = 0; i < anchorCount; i++)
      if (bestScores[i] > 0.25) addCandidate(i, anchorCount, bestScores[i], labels[i]);
  }
  const kept = suppress(boxes, scores, classes, 0.45, 0.25, 300);
  return kept.map((i) => ({ box: boxes.slice(4 * i, 4 * i + 4), score: scores[i], label: classes[i] }));
}

/** With the default threshold, 0.5. It compares logits, and computes exponentials only for candidates. */
export function decodeDetrLoop(logits: Float32Array, boxes: Float32Array, isSoftmax: boolean, imageSize: number) {
  const queryCount = boxes.length / 4;
  const classCount = logits.length / queryCount;
  const detections: { box: number[]; score: number; label: number }[] = [];
  const addDetection = (index: number, score: number): void => {
    const offset = 4 * Math.floor(index / classCount);
    const [x, y] = [boxes[offset] * imageSize, boxes[offset + 1] * imageSize];
    const [dx, dy] = [(boxes[offset + 2] * imageSize) / 2, (boxes[offset + 3] * imageSize) / 2];
    detections.push({ box: [x - dx, y - dy, x + dx, y + dy], score, label: index % classCount });
  };
  if (isSoftmax) {
    for (let offset = 0; offset < logits.length; offset += classCount) {
      const last = offset + classCount - 1;
      let best = last;
      let bestLogit = logits[last];
      for (let i = offset; i < last; i++) {
        if (logits[i] > bestLogit) {
          bestLogit = logits[i];
          best = i;
        }
      }
      if (best === last) continue;
      let sum = 0;
      for (let i = offset; i <= last; i++) sum += Math.exp(logits[i] - bestLogit);
      if (sum < 2) addDetection(best, 1 / sum);
    }
  } else {
    for (let i = 0; i < logits.length; i++) if (logits[i] > 0) addDetection(i, 1 / (1 + Math.exp(-logits[i])));
  }
  return detections.sort((a, b) => b.score - a.score).slice(0, queryCount);
}

/** With the default thresholds, and anchor centers that are computed beforehand. */
export function decodeMediaPipeLoop(
  regressions: Float32Array,
  logits: Float32Array,
  anchors: Float32Array,
  scale: number,
) {
  const rowLength = regressions.length / logits.length;
  let candidates: { score: number; points: number[] }[] = [];
  for (let i = 0; i < logits.length; i++) {
    if (logits[i] <= 0) continue;
    const offset = i * rowLength;
    const [x, y] = [regressions[offset] + anchors[2 * i], regressions[offset + 1] + anchors[2 * i + 1]];
    const [dx, dy] = [regressions[offset + 2] / 2, regressions[offset + 3] / 2];
    const points = [x - dx, y - dy, x + dx, y + dy];
    for (let j = 4; j < rowLength; j++) points.push(regressions[offset + j] + anchors[2 * i + (j & 1)]);
    candidates.push({ score: 1 / (1 + Math.exp(-logits[i])), points });
  }
  candidates.sort((a, b) => b.score - a.score);
  const detections: typeof candidates = [];
  while (candidates.length > 0) {
    const { score, points: a } = candidates[0];
    const sums: number[] = new Array(rowLength).fill(0);
    let totalWeight = 0;
    candidates = candidates.filter(({ score: weight, points: b }) => {
      const intersection =
        Math.max(0, Math.min(a[2], b[2]) - Math.max(a[0], b[0])) *
        Math.max(0, Math.min(a[3], b[3]) - Math.max(a[1], b[1]));
      const union = (a[2] - a[0]) * (a[3] - a[1]) + (b[2] - b[0]) * (b[3] - b[1]) - intersection;
      if (intersection / union <= 0.3) return true;
      totalWeight += weight;
      for (let j = 0; j < rowLength; j++) sums[j] += weight * b[j];
      return false;
    });
    for (let j = 0; j < rowLength; j++) sums[j] /= totalWeight * scale;
    detections.push({ score, points: sums });
  }
  return detections;
}
