import {
  type CtcDecoder,
  type CtcHypothesis,
  createCtcDecoder,
  decodeTextBoxes,
  type ImageLike,
  imageToTensor,
  mapPoints,
  pad,
  parseVocabulary,
  type RgbaImage,
  toArray,
  warpImage,
} from 'tensorlane';
import type { Model } from '../../programs/load-model.ts';

/** The x and y of the top left, top right, bottom right and bottom left corners of a line of text. */
export type Quad = number[][];

export interface OcrModels {
  detector: Model;
  classifier: Model;
  recognizer: Model;
  decoder: CtcDecoder;
}

export interface TextLine {
  quad: Quad;
  text: string;
  confidence: number;
}

const LINE_HEIGHT = 48;
const MAX_DETECTOR_PIXELS = 2_500_000;
const MIN_DETECTOR_EDGE = 64;

export function createDecoder(dictionary: string): CtcDecoder {
  return createCtcDecoder({ ...parseVocabulary(dictionary, { format: 'paddleocr' }), input: 'probs' });
}

function measureQuad([[x0, y0], [x1, y1], , [x3, y3]]: Quad) {
  return { width: Math.hypot(x1 - x0, y1 - y0), height: Math.hypot(x3 - x0, y3 - y0) };
}

/** Starting from the opposite corner rotates a crop by 180°. */
function flipQuad([a, b, c, d]: Quad): Quad {
  return [c, d, a, b];
}

export function cropLine(page: ImageLike, quad: Quad) {
  return warpImage(page, { quad, filter: 'cubic', border: 'replicate' });
}

/** As PaddleOCR does: 48 pixels high, at most `maxWidth` wide, and padded with zeros to `minWidth`. */
export function prepareLine(line: RgbaImage, minWidth = 320, maxWidth = 6400) {
  const width = Math.min(Math.ceil((LINE_HEIGHT * line.width) / line.height), maxWidth);
  const size = { width, height: LINE_HEIGHT, padTo: { width: Math.max(width, minWidth), height: LINE_HEIGHT } };
  return imageToTensor(line, { ...size, filter: 'opencv-linear', channels: 'bgr', mean: 0.5, std: 0.5 });
}

/** The probability of the least certain character that is not a space. */
function getConfidence({ tokens }: CtcHypothesis): number {
  return Math.min(1, ...tokens.filter(({ text }) => text.trim()).map(({ prob }) => prob));
}

export async function readLine(models: OcrModels, page: ImageLike, quad: Quad) {
  const [probs] = await models.recognizer(prepareLine(cropLine(page, quad)));
  const result = models.decoder.decode(probs, { beamWidth: 10 });
  return { quad, text: result.text, confidence: getConfidence(result), logProb: result.logProb };
}

async function detectQuads(models: OcrModels, page: RgbaImage): Promise<Quad[]> {
  const upscale = Math.max(1, MIN_DETECTOR_EDGE / Math.min(page.width, page.height));
  const scale = Math.min(upscale, Math.sqrt(MAX_DETECTOR_PIXELS / (page.width * page.height)));
  const x = imageToTensor(page, {
    shortestEdge: Math.ceil(scale * Math.min(page.width, page.height)),
    multipleOf: 32,
    channels: 'bgr',
    mean: [0.485, 0.456, 0.406],
    std: [0.229, 0.224, 0.225],
  });
  // The detector splits or misses text that fills its input.
  const margin = 32;
  const paddedInput = pad(x, { pads: [0, 0, margin, margin, 0, 0, margin, margin], mode: 'edge' });
  const [probabilities] = await models.detector(paddedInput);
  // With PaddleOCR's unclipRatio of 1.5, the recognizer omits the spaces between English words.
  const { quads } = decodeTextBoxes(probabilities, { unclipRatio: 2.5 });
  return toArray(mapPoints(quads, { transform: { ...x.transform, offsetX: margin, offsetY: margin } })) as Quad[];
}

/** The classifier errs on short lines, so the widest lines vote, and the recognizer confirms. */
async function isUpsideDown(models: OcrModels, page: ImageLike, quads: Quad[]): Promise<boolean> {
  const widestQuads = quads.toSorted((a, b) => measureQuad(b).width - measureQuad(a).width).slice(0, 5);
  let voteSum = 0;
  for (const quad of widestQuads) {
    const [{ data }] = await models.classifier(prepareLine(cropLine(page, quad), 192, 192));
    voteSum += data[1] > data[0] ? 1 : -1;
  }
  if (voteSum < 0 || quads.length === 0) return false;
  const upright = await readLine(models, page, widestQuads[0]);
  return (await readLine(models, page, flipQuad(widestQuads[0]))).logProb > upright.logProb + 0.5;
}

/** The lines of a page in reading order. The page may be tilted by up to 15°, sideways or upside down. */
export async function detectLines(models: OcrModels, page: RgbaImage): Promise<Quad[]> {
  let quads = await detectQuads(models, page);
  const sizes = quads.map(measureQuad);
  if (sizes.filter(({ width, height }) => height > 2 * width).length > sizes.length / 2) {
    const matrix = [
      [0, 1, 0],
      [-1, 0, page.width - 1],
    ];
    const rotatedPage = warpImage(page, { matrix, width: page.height, height: page.width });
    quads = (await detectQuads(models, rotatedPage)).map((quad) => toArray(mapPoints(quad, { matrix })) as Quad);
  }
  return (await isUpsideDown(models, page, quads)) ? quads.map(flipQuad).reverse() : quads;
}

/** Groups lines that are side by side, such as an item and its price. */
export function groupIntoRows<Line extends TextLine>(lines: Line[]): Line[][] {
  // The sum of the top edges points along the text.
  const [dx, dy] = [0, 1].map((axis) => lines.reduce((sum, { quad }) => sum + quad[1][axis] - quad[0][axis], 0));
  const getOffset = ([[x0, y0], , [x2, y2]]: Quad) => (dx * (y0 + y2) - dy * (x0 + x2)) / (2 * Math.hypot(dx, dy));
  const rows: Line[][] = [];
  for (const [index, line] of lines.entries()) {
    const distance = index === 0 ? Infinity : Math.abs(getOffset(line.quad) - getOffset(lines[index - 1].quad));
    if (distance < measureQuad(line.quad).height / 2) rows[rows.length - 1].push(line);
    else rows.push([line]);
  }
  return rows;
}

export function joinLines(lines: TextLine[]): string {
  return groupIntoRows(lines)
    .map((row) => row.map(({ text }) => text).join(' '))
    .join('\n');
}
