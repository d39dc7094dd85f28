import { type RgbaImage, type Tensor, tensorToImage } from 'tensorlane';
import { createContext2d, createSvgElement, h } from './dom.ts';

/** The values that are drawn darkest and brightest. */
export type ValueRange = [low: number, high: number];

/** A smaller image is enlarged on the page, and shows its pixels. */
const MIN_SMOOTH_EDGE = 300;
export const HEAT_COLORS = ['#0b0816', '#43187a', '#9c2a82', '#e5506a', '#fb9b5a', '#fdf3bf'];

function createHeatPalette() {
  const context = createContext2d(256, 1);
  const gradient = context.createLinearGradient(0, 0, 256, 0);
  for (const [index, color] of HEAT_COLORS.entries()) gradient.addColorStop(index / (HEAT_COLORS.length - 1), color);
  context.fillStyle = gradient;
  context.fillRect(0, 0, 256, 1);
  return { shape: [256, 4], data: context.getImageData(0, 0, 256, 1).data };
}

const HEAT_PALETTE = createHeatPalette();

export function drawImage({ data, width, height }: RgbaImage, description: string): HTMLCanvasElement {
  const context = createContext2d(width, height);
  context.putImageData(new ImageData(data, width), 0, 0);
  return Object.assign(context.canvas, { role: 'img', ariaLabel: description });
}

/** Limits `canvas` to its container's width and to `--image-height`, and keeps its aspect ratio. */
function createFrame(canvas: HTMLCanvasElement, ...overlays: Element[]): HTMLElement {
  return h('div', { class: 'image-frame', style: `--ratio: ${canvas.width / canvas.height}` }, canvas, ...overlays);
}

/** Draws `[1, H, W, 3]`. */
export function drawRgbTensor(x: Tensor<'float32'>, range: ValueRange, description: string): HTMLElement {
  const canvas = drawImage(tensorToImage(x, { range, layout: 'NHWC' }), description);
  canvas.classList.toggle('pixelated', Math.max(canvas.width, canvas.height) < MIN_SMOOTH_EDGE);
  return createFrame(canvas);
}

/** Draws `[H, W]`. */
export function drawHeatMap(x: Tensor<'float32'>, range: ValueRange, description: string): HTMLCanvasElement {
  return drawImage(tensorToImage(x, { range, palette: HEAT_PALETTE }), description);
}

/** `image` under an SVG overlay that has its pixel coordinates. */
export function drawWithOverlay(image: RgbaImage, description: string) {
  const viewBox = `0 0 ${image.width} ${image.height}`;
  const overlay = createSvgElement('svg', { class: 'overlay', viewBox, 'aria-hidden': 'true' });
  return { element: createFrame(drawImage(image, description), overlay), overlay };
}
