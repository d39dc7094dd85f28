import { createRangeError, createTypeError } from '../core/errors.js';
import { parseInt32, parseNumber } from '../core/guards.js';
import { parseOptions } from '../core/options.js';

/** Where `imageToTensor` put the image: tensor x = image x · scaleX + offsetX, and y likewise. */
export interface ImageTransform {
  scaleX: number;
  scaleY: number;
  offsetX: number;
  offsetY: number;
  /** The size of the image, before any crop. */
  imageWidth: number;
  imageHeight: number;
  /** The size of the tensor, including any padding. */
  tensorWidth: number;
  tensorHeight: number;
}

/** A transform for an op that only maps coordinates, and so does not need the sizes. */
export type PointTransform = Pick<ImageTransform, 'scaleX' | 'scaleY' | 'offsetX' | 'offsetY'> & {
  [Size in 'imageWidth' | 'imageHeight' | 'tensorWidth' | 'tensorHeight']?: number | undefined;
};

/** `AxisTransform` of cpp/core/transform.h. */
export interface AxisTransform {
  scale: number;
  offset: number;
  imageSize: number;
  tensorSize: number;
}

/** `Transform` of cpp/core/transform.h. */
export interface ParsedTransform {
  x: AxisTransform;
  y: AxisTransform;
}

const FIELDS = [
  'scaleX',
  'scaleY',
  'offsetX',
  'offsetY',
  'imageWidth',
  'imageHeight',
  'tensorWidth',
  'tensorHeight',
] as const;

function parseScale(op: string, name: string, value: unknown): number {
  const scale = parseNumber(op, name, value);
  if (!(scale > 0 && scale < Infinity)) throw createRangeError(op, name, 'be positive and finite', scale);
  return scale;
}

function parseOffset(op: string, name: string, value: unknown): number {
  const offset = parseNumber(op, name, value);
  if (!Number.isFinite(offset)) throw createRangeError(op, name, 'be finite', offset);
  return offset;
}

function parseSize(op: string, name: string, value: unknown, isRequired: boolean): number {
  if (value === undefined && !isRequired) return 0;
  const size = parseInt32(op, name, value);
  if (size < 1) throw createRangeError(op, name, 'be at least 1', size);
  return size;
}

/** Validates the `transform` option. Unless `requiresSizes`, a size may be absent, and is then 0. */
export function parseTransform(op: string, value: unknown, requiresSizes = true): ParsedTransform {
  if (value === undefined) throw createTypeError(op, 'transform', "the transform of imageToTensor's result", value);
  const fields = parseOptions(op, value as ImageTransform, FIELDS, 'transform');
  return {
    x: {
      scale: parseScale(op, 'transform.scaleX', fields.scaleX),
      offset: parseOffset(op, 'transform.offsetX', fields.offsetX),
      imageSize: parseSize(op, 'transform.imageWidth', fields.imageWidth, requiresSizes),
      tensorSize: parseSize(op, 'transform.tensorWidth', fields.tensorWidth, requiresSizes),
    },
    y: {
      scale: parseScale(op, 'transform.scaleY', fields.scaleY),
      offset: parseOffset(op, 'transform.offsetY', fields.offsetY),
      imageSize: parseSize(op, 'transform.imageHeight', fields.imageHeight, requiresSizes),
      tensorSize: parseSize(op, 'transform.tensorHeight', fields.tensorHeight, requiresSizes),
    },
  };
}
