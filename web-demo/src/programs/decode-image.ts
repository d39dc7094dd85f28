/** The pixels of any image that the browser can display, upright and over white, and their scale relative to it. */
export async function decodeImage(file: Blob): Promise<{ image: ImageData; scale: number }> {
  const element = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  await element.decode().finally(() => URL.revokeObjectURL(element.src));
  // An SVG may have no size, and is sharp at any scale. Safari limits a canvas to 4096 × 4096 pixels.
  const [width, height] = [element.naturalWidth || 300, element.naturalHeight || 150];
  const preferredScale = file.type === 'image/svg+xml' ? Math.max(1, 1024 / Math.max(width, height)) : 1;
  const scale = Math.min(preferredScale, 4096 / Math.sqrt(width * height));
  const canvas = new OffscreenCanvas(Math.max(1, width * scale), Math.max(1, height * scale));
  const context = canvas.getContext('2d', { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
  context.fillStyle = 'white';
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(element, 0, 0, canvas.width, canvas.height);
  return { image: context.getImageData(0, 0, canvas.width, canvas.height), scale };
}
