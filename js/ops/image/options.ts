// Checks the JavaScript types of imageToTensor's compound options. The C++ validates their values.
import { getDTypeCode } from '../../core/dtype.js';
import { createRangeError, createTypeError, quote } from '../../core/errors.js';
import { isList, parseInt32, parseNumber, parseOneOf } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import { QUANTIZED_DTYPES } from '../../inputs/quantization.js';
import type { BackgroundColor, ChannelValues, Quantization } from '../../prebuilt/image.js';
import type { ImageCrop, ImageSize, ImageToTensorOptions } from './types.js';

declare const DOMRectReadOnly: (new () => ImageCrop) | undefined;

const CROP_FIELDS = ['x', 'y', 'width', 'height'] as const;
const SIZE_FIELDS = ['width', 'height'] as const;
const QUANTIZE_FIELDS = ['scale', 'zeroPoint', 'dtype'] as const;
const WHITE: BackgroundColor = { red: 255, green: 255, blue: 255 };

export function parseOptionalInt32(op: string, name: string, value: unknown): number | undefined {
  return value === undefined ? undefined : parseInt32(op, name, value);
}

export function parseOptionalSize(op: string, name: string, value: ImageSize | undefined): ImageSize | undefined {
  if (value === undefined) return undefined;
  const { width, height } = parseOptions(op, value, SIZE_FIELDS, name);
  return { width: parseInt32(op, `${name}.width`, width), height: parseInt32(op, `${name}.height`, height) };
}

export function parseCrop(op: string, value: ImageCrop | undefined): ImageCrop | undefined {
  if (value === undefined) return undefined;
  // The browsers' detectors return a DOMRect, whose derived properties are not misspelled options.
  const isDomRect = typeof DOMRectReadOnly === 'function' && value instanceof DOMRectReadOnly;
  const { x, y, width, height } = isDomRect ? value : parseOptions(op, value, CROP_FIELDS, 'crop');
  return {
    x: parseNumber(op, 'crop.x', x),
    y: parseNumber(op, 'crop.y', y),
    width: parseNumber(op, 'crop.width', width),
    height: parseNumber(op, 'crop.height', height),
  };
}

/** Returns undefined for `'none'`. */
export function parseBackground(op: string, value: unknown): BackgroundColor | undefined {
  if (value === undefined) return WHITE;
  if (value === 'none') return undefined;
  if (typeof value === 'string') throw createRangeError(op, 'background', 'be [r, g, b] or "none"', quote(value));
  if (!isList(value)) throw createTypeError(op, 'background', 'an array [r, g, b] or "none"', value);
  if (value.length !== 3) throw createRangeError(op, 'background', 'be [r, g, b]', `${value.length} entries`);
  return {
    red: parseInt32(op, 'background[0]', value[0]),
    green: parseInt32(op, 'background[1]', value[1]),
    blue: parseInt32(op, 'background[2]', value[2]),
  };
}

function parseEntry(op: string, name: string, list: ArrayLike<unknown>, index: number): number {
  const entry = list[index];
  return typeof entry === 'number' ? entry : parseNumber(op, `${name}[${index}]`, entry);
}

export function parseChannelValues(op: string, name: string, value: unknown): ChannelValues | undefined {
  if (value === undefined) return undefined;
  if (typeof value === 'number') return { listLength: undefined, first: value, second: value, third: value };
  if (!isList(value)) throw createTypeError(op, name, 'a number or an array of numbers', value);
  const { length } = value;
  if (length !== 1 && length !== 3)
    throw createRangeError(op, name, 'be a number or have one entry per channel', `${length} entries`);
  const first = parseEntry(op, name, value, 0);
  if (length === 1) return { listLength: 1, first, second: first, third: first };
  return { listLength: 3, first, second: parseEntry(op, name, value, 1), third: parseEntry(op, name, value, 2) };
}

export function parseQuantization(op: string, value: ImageToTensorOptions['quantize']): Quantization | undefined {
  if (value === undefined) return undefined;
  const { scale, zeroPoint = 0, dtype } = parseOptions(op, value, QUANTIZE_FIELDS, 'quantize');
  return {
    dtype: getDTypeCode(parseOneOf(op, 'quantize.dtype', dtype, QUANTIZED_DTYPES)),
    scale: parseNumber(op, 'quantize.scale', scale),
    zeroPoint: parseInt32(op, 'quantize.zeroPoint', zeroPoint),
  };
}
