import {
  type CtcHypothesis,
  type CtcResult,
  type CtcToken,
  type RgbaImage,
  type Tensor,
  tensor,
  topK,
  transpose,
} from 'tensorlane';
import { createFigure, createScroller, h } from '../../ui/dom.ts';
import { formatNumber, formatPercent, formatTensorType } from '../../ui/format.ts';
import { drawHeatMap, drawImage } from '../../ui/images.ts';

/** A character with a lower probability is flagged, and so is its line. */
export const LOW_CONFIDENCE = 0.7;
const MAX_CLASS_COUNT = 40;
const MIN_SHOWN_PROB = 0.05;

function revealSpace(text: string): string {
  return /^\s$/.test(text) ? '␣' : text;
}

/** Gives every view of a line the same horizontal scale, wide enough for its labels. */
function createTimeline(frameCount: number, className: string, ...content: HTMLElement[]): HTMLElement {
  return createScroller(
    h('div', { class: `timeline ${className}`, style: `--frame-count: ${frameCount}` }, ...content),
  );
}

function createTokenSpan({ text, start, end, prob }: CtcToken, frameCount: number): HTMLElement {
  const attributes = {
    class: prob < LOW_CONFIDENCE ? 'low-confidence' : '',
    style: `left: ${formatPercent(start / frameCount)}; width: ${formatPercent((end - start) / frameCount)}`,
    title: `“${text}”: frames ${start} to ${end - 1}, probability ${formatNumber(prob)}`,
  };
  return h('li', attributes, h('b', {}, revealSpace(text)), h('small', {}, String(Math.round(100 * prob))));
}

export function createTokenView(crop: RgbaImage, x: Tensor, tokens: CtcToken[], frameCount: number): HTMLElement {
  const spans = h('ol', { class: 'tokens' }, ...tokens.map((token) => createTokenSpan(token, frameCount)));
  const timeline = createTimeline(frameCount, 'line-image', drawImage(crop, 'The selected line'), spans);
  return createFigure('Characters', `spans and confidence in %, from ${formatTensorType(x)}`, timeline);
}

/** The most probable classes with their probability in each frame: the blank, then the rest in order of onset. */
function findProbableClasses(probs: Tensor<'float32'>, shownFrameCount: number) {
  const frameCount = probs.shape[1];
  const probsByClass = transpose(probs, { perm: [0, 2, 1] });
  const maxima = topK(probsByClass, { k: 1 }).values.data;
  return [...topK(maxima, { k: MAX_CLASS_COUNT }).indices.data]
    .filter((id) => maxima[id] >= MIN_SHOWN_PROB)
    .map((id) => {
      const row = probsByClass.data.subarray(id * frameCount, id * frameCount + shownFrameCount);
      return { id, row, onset: id === 0 ? -1 : row.findIndex((prob) => prob >= maxima[id] / 2) };
    })
    .sort((a, b) => a.onset - b.onset);
}

export function createClassMap(probs: Tensor<'float32'>, vocabulary: string[], frameCount: number): HTMLElement {
  const classes = findProbableClasses(probs, Math.min(Math.ceil(frameCount), probs.shape[1]));
  const labels = classes.map(({ id, onset }) =>
    h('li', { style: `--onset: ${formatPercent(onset / frameCount)}` }, revealSpace(vocabulary[id]) || 'blank'),
  );
  const rows = classes.map(({ row }) => row);
  const map = drawHeatMap(tensor(rows, { dtype: 'float32' }), [0, 1], 'The probability of each class in each frame');
  map.style.width = formatPercent(map.width / frameCount);
  const note = `${formatTensorType(probs)}: frames across, the most probable classes down`;
  return createFigure('Model output', note, createTimeline(frameCount, 'class-map', map, h('ol', {}, ...labels)));
}

/** Shows leading and trailing spaces, which `text` omits, and which may be the only difference. */
function createAlternativeView({ tokens, logProb }: CtcHypothesis): HTMLElement {
  const untrimmedText = tokens.map(({ text }) => text).join('');
  return h('li', {}, untrimmedText.replace(/^\s|\s$/g, revealSpace), ' ', h('small', {}, logProb.toFixed(2)));
}

export function createTranscriptView(title: string, { text, logProb, alternatives }: CtcResult): HTMLElement {
  const list = h('ol', { class: 'alternatives' }, ...alternatives.map(createAlternativeView));
  return createFigure(title, `log p ${logProb.toFixed(2)}`, h('output', {}, text), list);
}
