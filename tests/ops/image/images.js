import { createRandom } from '../../support/random.js';

export const createImage = (width, height, bytes) => ({ data: Uint8Array.from(bytes), width, height });

export function createNoiseImage(width, height, channelCount, random = createRandom(1)) {
  return { data: new Uint8Array(width * height * channelCount).map(() => 256 * random.nextFloat()), width, height };
}

/** An image in any layout. One with alpha is noise, opaque, or opaque except for one pixel. */
export function drawImage(random, width, height) {
  const channels = random.nextInt(1, 4);
  const format = channels === 4 ? random.pickOne([undefined, 'RGBA', 'RGBX', 'BGRA', 'BGRX']) : undefined;
  const paddingBytes = random.pickOne([0, 0, 1, 3000]);
  const stride = width * channels + paddingBytes;
  const { data } = createNoiseImage(stride * height - random.pickOne([0, paddingBytes]), 1, 1, random);
  if (channels % 2 === 0 && random.nextBoolean()) {
    const translucentIndex = random.nextInt(0, 2 * width * height);
    for (let i = 0; i < width * height; i++) {
      if (i !== translucentIndex) data[Math.floor(i / width) * stride + ((i % width) + 1) * channels - 1] = 255;
    }
  }
  return { data, width, height, channels, stride, format };
}
