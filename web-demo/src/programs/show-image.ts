import type { RgbaImage } from 'tensorlane';

export function showImage({ data, width, height }: RgbaImage): void {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  canvas.getContext('2d')?.putImageData(new ImageData(data, width), 0, 0);
  document.body.append(canvas);
}
