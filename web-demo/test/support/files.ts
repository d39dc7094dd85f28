import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ROOT } from '../../../tools/shell.ts';
import { session } from './session.ts';

export interface Upload {
  name: string;
  mimeType: string;
  buffer: Buffer;
}

export const MARKUP = '<img/src=x><b>bold</b>\'"`$&\\';
export const TEXT_FILE = { name: '<b>notes.txt', mimeType: 'text/plain', buffer: Buffer.from('Not media.') };
export const PORTRAIT = readPng('examples/faces/astronaut.png');

/** `path` is relative to the repository's root. */
export function readPng(path: string): Upload {
  return { name: basename(path), mimeType: 'image/png', buffer: readFileSync(join(ROOT, path)) };
}

export function createSvg(name: string, attributes: string, content: string): Upload {
  const buffer = Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" ${attributes}>${content}</svg>`);
  return { name, mimeType: 'image/svg+xml', buffer };
}

/** Centred black `lines`, rotated clockwise by `degrees`. A PNG has a transparent background. */
export async function renderText(
  name: `${string}.${'png' | 'jpeg'}`,
  lines: string[],
  { width = 420, height = 60 * lines.length + 20, degrees = 0 } = {},
): Promise<Upload> {
  const mimeType = `image/${name.split('.').at(-1)}`;
  const url = await session.page.evaluate(
    ({ lines, width, height, degrees, mimeType }) => {
      const canvas = Object.assign(document.createElement('canvas'), { width, height });
      const context = canvas.getContext('2d') as CanvasRenderingContext2D;
      if (mimeType === 'image/jpeg') Object.assign(context, { fillStyle: 'white' }).fillRect(0, 0, width, height);
      context.translate(width / 2, height / 2);
      context.rotate((degrees * Math.PI) / 180);
      Object.assign(context, { font: '32px Arial, "Liberation Sans"', fillStyle: 'black', textAlign: 'center' });
      for (const [index, line] of lines.entries()) context.fillText(line, 0, 60 * index - 30 * lines.length + 40);
      return canvas.toDataURL(mimeType);
    },
    { lines, width, height, degrees, mimeType },
  );
  return { name, mimeType, buffer: Buffer.from(url.split(',')[1], 'base64') };
}

/** Inserts an EXIF segment whose only tag is Orientation. 6 means "rotate by 90° clockwise to display". */
export function addExifOrientation(jpeg: Upload, orientation: number): Upload {
  const [header, tiffHeader] = ['ffe10022457869660000', '4d4d002a00000008'];
  const directory = `0001011200030000000100${String(orientation).padStart(2, '0')}000000000000`;
  const segment = Buffer.from(header + tiffHeader + directory, 'hex');
  return { ...jpeg, buffer: Buffer.concat([jpeg.buffer.subarray(0, 2), segment, jpeg.buffer.subarray(2)]) };
}

/** A float32 WAV of a 1 kHz tone, with one channel for each of `amplitudes`. */
export function createToneWav(name: string, amplitudes: number[], seconds = 1, sampleRate = 44100): Upload {
  const channelCount = amplitudes.length;
  const samples = new Float32Array(channelCount * Math.round(seconds * sampleRate)).map(
    (_, i) => amplitudes[i % channelCount] * Math.sin((2000 * Math.PI * Math.floor(i / channelCount)) / sampleRate),
  );
  const frameBytes = 4 * channelCount;
  const format = [16, 3 | (channelCount << 16), sampleRate, frameBytes * sampleRate, frameBytes | (32 << 16)];
  const header = ['RIFF', [36 + samples.byteLength], 'WAVEfmt ', format, 'data', [samples.byteLength]].map((part) =>
    typeof part === 'string' ? Buffer.from(part) : Buffer.from(Uint32Array.from(part).buffer),
  );
  return { name, mimeType: 'audio/wav', buffer: Buffer.concat([...header, Buffer.from(samples.buffer)]) };
}
