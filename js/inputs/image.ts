import { createRangeError, createTypeError } from '../core/errors.js';
import { parseInt32, parseOneOf } from '../core/guards.js';
import { getArrayDType } from '../core/typed-array.js';
import type { StoredTensor } from '../runtime/call.js';
import { parseAnyTensor } from './parse-tensor.js';

/** The byte order of a four-channel pixel, as in WebCodecs. `X` is a byte that is ignored. */
export type PixelFormat = 'RGBA' | 'RGBX' | 'BGRA' | 'BGRX';

/** 8-bit pixels in row-major order. A DOM `ImageData` and a Transformers.js `RawImage` have this form. */
export interface PixelBuffer {
  /** The interleaved channels of each pixel. */
  readonly data: Uint8Array | Uint8ClampedArray;
  /** In pixels. */
  readonly width: number;
  /** In pixels. */
  readonly height: number;
  /** 1 (gray), 2 (gray and alpha), 3 (RGB) or 4 (RGBA). By default it follows from `format` or `data.length`. */
  readonly channels?: number | undefined;
  /** The distance between the starts of two rows, in bytes. It requires `channels` or `format`. */
  readonly stride?: number | undefined;
  /** The byte order of four-channel pixels. Default `'RGBA'`. */
  readonly format?: PixelFormat | undefined;
}

/** The result of sharp's `raw().toBuffer({ resolveWithObject: true })`. */
export interface SharpOutput {
  readonly data: Uint8Array | Uint8ClampedArray;
  readonly info: { readonly width: number; readonly height: number; readonly channels: number };
}

/** An image with 8-bit pixels and 1 to 4 channels. */
export type ImageLike = PixelBuffer | SharpOutput;

/** `ImageLayout` of cpp/core/image_layout.h. */
export interface ImageLayout {
  width: number;
  height: number;
  channelCount: number;
  strideBytes: number;
  isBgr: boolean;
  hasAlpha: boolean;
}

export interface ParsedImage {
  /** A 1-D uint8 operand. */
  pixels: StoredTensor;
  layout: ImageLayout;
}

type ImageFields = Partial<Record<keyof PixelBuffer | 'info' | 'bitmap', unknown>>;

const PIXEL_FORMATS = ['RGBA', 'RGBX', 'BGRA', 'BGRX'] as const;

function createImageTypeError(op: string, name: string, value: unknown): TypeError {
  const hint = (value as ImageFields | undefined)?.bitmap ? 'for Jimp, pass its bitmap' : 'such as an ImageData';
  return createTypeError(op, name, `an object { data, width, height } (${hint})`, value);
}

/** `name + field` is only built for an error. */
function parseSize(op: string, name: string, field: string, value: unknown): number {
  if (typeof value === 'number' && (value | 0) === value && value >= 0) return value | 0;
  throw createRangeError(op, name + field, 'be at least 0', parseInt32(op, name + field, value));
}

/** The channel count that `channels` and `format` declare, or 0 if both are absent. */
function parseChannelCount(op: string, name: string, channels: unknown, format: PixelFormat | undefined): number {
  if (channels === undefined) return format ? 4 : 0;
  const count = parseSize(op, name, '.channels', channels);
  if (count < (format ? 4 : 1) || count > 4)
    throw createRangeError(op, `${name}.channels`, format ? `be 4 with format "${format}"` : 'be 1 to 4', count);
  return count;
}

function inferChannelCount(op: string, name: string, width: number, height: number, length: number): number {
  const count = length === 0 && width * height === 0 ? 1 : length / (width * height);
  if (count === 1 || count === 2 || count === 3 || count === 4) return count | 0;
  const rule = `hold 1 to 4 channels for each of ${width} x ${height} pixels`;
  throw createRangeError(op, `${name}.data`, rule, `length ${length}`);
}

/** Validates an image in any accepted form. Every pixel of the returned layout lies inside `pixels`. */
export function parseImage(op: string, name: string, value: unknown): ParsedImage {
  if (typeof value !== 'object' || value === null) throw createImageTypeError(op, name, value);
  const { data, info, width: ownWidth } = value as ImageFields;
  if (data === undefined) throw createImageTypeError(op, name, value);
  if (getArrayDType(data) !== 'uint8')
    throw createTypeError(op, `${name}.data`, 'a Uint8Array or Uint8ClampedArray', data);
  const pixels = parseAnyTensor(op, name, data) as StoredTensor;
  const length = pixels.shape[0];

  const isSharpOutput = ownWidth === undefined && typeof info === 'object' && info !== null;
  const fields = (isSharpOutput ? info : value) as ImageFields;
  const owner = isSharpOutput ? `${name}.info` : name;
  const { stride, format: formatName } = value as ImageFields;
  const width = parseSize(op, owner, '.width', isSharpOutput ? fields.width : ownWidth);
  const height = parseSize(op, owner, '.height', fields.height);
  const format = formatName === undefined ? undefined : parseOneOf(op, `${name}.format`, formatName, PIXEL_FORMATS);
  const declaredCount = parseChannelCount(op, owner, fields.channels, format);
  const declaredStride = stride === undefined ? undefined : parseSize(op, name, '.stride', stride);
  if (declaredStride !== undefined && declaredCount === 0)
    throw createRangeError(op, `${name}.stride`, 'be given with channels or format', `only stride ${declaredStride}`);

  const channelCount = declaredCount || inferChannelCount(op, name, width, height, length);
  const rowBytes = width * channelCount;
  const strideBytes = declaredStride ?? rowBytes;
  if (strideBytes < rowBytes)
    throw createRangeError(op, `${name}.stride`, `be at least width x channels = ${rowBytes} bytes`, strideBytes);
  // The padding after the last row is optional.
  const maxLength = strideBytes * height;
  const minLength = height === 0 ? 0 : maxLength - strideBytes + rowBytes;
  if (length < minLength || length > maxLength) {
    const expected = minLength < maxLength ? `${minLength} to ${maxLength}` : maxLength;
    const layout = `${width} x ${height} pixels of ${channelCount} channels with stride ${strideBytes}`;
    throw createRangeError(op, `${name}.data`, `have length ${expected} for ${layout}`, `length ${length}`);
  }

  return {
    pixels,
    layout: {
      width,
      height,
      channelCount,
      strideBytes: height === 0 ? 0 : strideBytes,
      isBgr: format === 'BGRA' || format === 'BGRX',
      hasAlpha: channelCount % 2 === 0 && format !== 'RGBX' && format !== 'BGRX',
    },
  };
}
