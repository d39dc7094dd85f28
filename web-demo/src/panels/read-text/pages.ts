// The pages that are drawn on a canvas: the sample, typed text, and a blurred copy of any page.
import type { LoadedImage } from '../../media/files.ts';
import { createContext2d } from '../../ui/dom.ts';
import { InputError } from '../../ui/errors.ts';
import { drawImage } from '../../ui/images.ts';
import type { Quad } from './pipeline.ts';

export interface Page extends LoadedImage {
  /** The lines of typed text, which need no detector. */
  quads?: Quad[];
}

const FONT_FAMILY = 'Arial, "Liberation Sans", sans-serif';
const PAPER_COLOR = '#fbf7ee';
const INK_COLOR = '#211c2e';

const TYPED_FONT = `58px ${FONT_FAMILY}`;
const LINE_PITCH = 84;
const PAGE_MARGIN = 24;
const MIN_PAGE_WIDTH = 480;
const MAX_LINE_WIDTH = 1400;
const MAX_LINE_COUNT = 100;
/** A typed line's box, relative to its baseline and ends. The recognizer misreads lines with wider margins. */
const BOX = { ascent: 54, descent: 16, margin: 8 };

const SAMPLE_ROWS = [
  { size: 44, y: 78, text: 'Harbour Street Books' },
  { size: 26, y: 122, text: 'Order 20481, packed on 14 March' },
  { size: 28, y: 204, text: 'Atlas of the Night Sky', price: '24.50' },
  { size: 28, y: 250, text: 'Field Guide to Mosses', price: '18.00' },
  { size: 28, y: 296, text: 'Postage', price: '3.95' },
  { size: 32, y: 372, text: 'Total', price: '46.45' },
  { size: 26, y: 450, text: 'Questions? Call 555-0100.' },
];

function getPixels(context: CanvasRenderingContext2D): ImageData {
  return context.getImageData(0, 0, context.canvas.width, context.canvas.height);
}

/** A tilted receipt. */
export function drawSamplePage(): Page {
  const context = createContext2d(736, 608);
  context.fillStyle = '#4b4160';
  context.fillRect(0, 0, 736, 608);
  context.translate(42, 68);
  context.rotate(-0.045);
  context.fillStyle = PAPER_COLOR;
  context.fillRect(0, 0, 630, 500);
  context.fillStyle = '#d8d0c0';
  for (const y of [152, 322]) context.fillRect(44, y, 542, 2);
  context.fillStyle = INK_COLOR;
  for (const { size, y, text, price = '' } of SAMPLE_ROWS) {
    context.font = `${size > 30 ? 'bold ' : ''}${size}px ${FONT_FAMILY}`;
    context.fillText(text, 44, y);
    context.fillText(price, 586 - context.measureText(price).width, y);
  }
  return { image: getPixels(context) };
}

/** Breaks at spaces, and inside a word that is longer than a line. */
function wrapText(text: string, measureWidth: (text: string) => number): string[] {
  const lines: string[] = [];
  for (const paragraph of text.split('\n')) {
    let line = '';
    for (const { segment } of new Intl.Segmenter().segment(paragraph)) {
      if (measureWidth(line + segment) > MAX_LINE_WIDTH) {
        const end = line.lastIndexOf(' ') + 1 || line.length;
        lines.push(line.slice(0, end));
        line = line.slice(end);
      }
      line += segment;
      if (lines.length >= MAX_LINE_COUNT) {
        throw new InputError(`The text has more than ${MAX_LINE_COUNT} lines. Shorten it.`);
      }
    }
    lines.push(line);
  }
  return lines.map((line) => line.trim()).filter(Boolean);
}

export function drawTypedPage(text: string): Page {
  const measuringContext = Object.assign(createContext2d(1, 1), { font: TYPED_FONT });
  const measureWidth = (text: string): number => Math.ceil(measuringContext.measureText(text).width);
  const lines = wrapText(text, measureWidth);
  const width = Math.max(MIN_PAGE_WIDTH, ...lines.map((line) => measureWidth(line) + 2 * PAGE_MARGIN));
  const context = createContext2d(width, Math.max(1, lines.length) * LINE_PITCH + 2 * PAGE_MARGIN);
  context.fillStyle = PAPER_COLOR;
  context.fillRect(0, 0, width, context.canvas.height);
  Object.assign(context, { font: TYPED_FONT, fillStyle: INK_COLOR });
  const quads = lines.map((line, index) => {
    const baseline = PAGE_MARGIN + (index + 0.75) * LINE_PITCH;
    context.fillText(line, PAGE_MARGIN, baseline);
    const [left, right] = [PAGE_MARGIN - BOX.margin, PAGE_MARGIN + measureWidth(line) + BOX.margin];
    const [top, bottom] = [baseline - BOX.ascent, baseline + BOX.descent];
    return [
      [left, top],
      [right, top],
      [right, bottom],
      [left, bottom],
    ];
  });
  return { image: getPixels(context), quads };
}

/** Divides the resolution by 1 + `amount`, and keeps the size. */
export function blurImage(image: ImageData, amount: number): ImageData {
  if (amount === 0) return image;
  const { width, height } = image;
  const downscaled = createContext2d(Math.ceil(width / (1 + amount)), Math.ceil(height / (1 + amount)));
  downscaled.imageSmoothingQuality = 'high';
  downscaled.drawImage(drawImage(image, ''), 0, 0, downscaled.canvas.width, downscaled.canvas.height);
  const upscaled = createContext2d(width, height);
  upscaled.drawImage(downscaled.canvas, 0, 0, width, height);
  return getPixels(upscaled);
}
