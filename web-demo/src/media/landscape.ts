import { createContext2d } from '../ui/dom.ts';
import { createRandom } from './random.ts';

const WIDTH = 480;
const HEIGHT = 300;
const SKY_COLORS = ['#0d0b2e', '#35186b', '#a3307f', '#f4684f', '#ffd08a'];
const RIDGE_COLORS = ['#8a2f72', '#54205f', '#2c1546', '#130c28'];

/** Mountains at dusk. Max pooling enlarges its stars, and quantization causes banding in its sky. */
export function drawLandscape(): ImageData {
  const context = createContext2d(WIDTH, HEIGHT);
  const random = createRandom();

  const sky = context.createLinearGradient(0, 0, 0, 0.75 * HEIGHT);
  for (const [i, color] of SKY_COLORS.entries()) sky.addColorStop(i / (SKY_COLORS.length - 1), color);
  context.fillStyle = sky;
  context.fillRect(0, 0, WIDTH, HEIGHT);

  for (let star = 0; star < 110; star++) {
    context.fillStyle = `rgb(255 250 235 / ${0.35 + 0.65 * random()})`;
    context.fillRect(Math.floor(WIDTH * random()), Math.floor(130 * random() ** 1.5), 1, 1);
  }

  const sun = context.createRadialGradient(320, 172, 28, 320, 172, 130);
  sun.addColorStop(0, '#fff8dc');
  sun.addColorStop(0.015, '#ffd58aa0');
  sun.addColorStop(1, '#ff9b5a00');
  context.fillStyle = sun;
  context.fillRect(0, 0, WIDTH, HEIGHT);

  for (const [depth, color] of RIDGE_COLORS.entries()) {
    const ridge = new Path2D(`M${WIDTH},${HEIGHT} H0`);
    for (let x = 0; x <= WIDTH; x += 8) {
      const relief = 16 * Math.sin(x / 62 + 2.3 * depth + 2.6) + 7 * Math.sin(x / 23 + depth) + 5 * random();
      ridge.lineTo(x, 184 + 27 * depth + relief);
    }
    context.fillStyle = color;
    context.fill(ridge);
  }
  return context.getImageData(0, 0, WIDTH, HEIGHT);
}
