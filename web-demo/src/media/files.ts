import { decodeImage } from '../programs/decode-image.ts';
import { InputError, TransientError } from '../ui/errors.ts';

export interface LoadedImage {
  image: ImageData;
  /** The size of `image` relative to its file's. */
  scale?: number;
}

export function loadImageFile(file: File): Promise<LoadedImage> {
  return decodeImage(file).catch(() => {
    throw new InputError(`“${file.name}” is not an image that this browser can open. Choose a PNG, JPEG, WebP or SVG.`);
  });
}

export function formatImageSize({ image, scale = 1 }: LoadedImage): string {
  return `${image.width} × ${image.height}${scale < 1 ? ', downscaled to fit a canvas' : ''}`;
}

export async function fetchSample(url: string): Promise<File> {
  try {
    const response = await fetch(url);
    if (response.ok) return new File([await response.blob()], 'sample');
  } catch {
    // A network error gets the same message as an HTTP error.
  }
  throw new TransientError('The sample could not be downloaded. Check your connection.');
}
