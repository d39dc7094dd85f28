// The resized size of each image processor. The order of the float64 operations is transformers': the size depends on it.
import { createRangeError } from '../../core/errors.js';
import { parseNumber } from '../../core/guards.js';
import {
  formatKeys,
  isEnabled,
  OP,
  type ProcessorConfig,
  parsePositiveInteger,
  parseSizeFields,
  type SizeFields,
} from './processor-settings.js';
import type { ImageSize } from './types.js';

export interface ResizeRule {
  computeSize(width: number, height: number): ImageSize;
  /** The center crop that is part of ConvNeXt's resize. */
  cropSize?: ImageSize;
}

/** The forms of `size` that each rule accepts, as `formatKeys` writes them. */
const SIZE_FORMS = {
  standard: ['height, width', 'shortest_edge', 'longest_edge, shortest_edge', 'max_height, max_width'],
  convnext: ['shortest_edge', 'longest_edge, shortest_edge'],
  detr: ['height, width', 'longest_edge, shortest_edge', 'max_height, max_width'],
  sam: ['longest_edge', 'longest_edge, shortest_edge'],
  dpt: ['height, width'],
};

/** From this size up, ConvNeXt resizes to a square and does not crop. */
const CONVNEXT_SQUARE_SIZE = 384;

/** Python's `round`. */
function roundHalfToEven(value: number): number {
  return value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}

function resizeShortestEdge(width: number, height: number, shortestEdge: number, longestEdge = Infinity): ImageSize {
  const short = Math.min(width, height);
  const long = Math.max(width, height);
  const exactShort = (long / short) * shortestEdge > longestEdge ? (longestEdge * short) / long : shortestEdge;
  const newShort = roundHalfToEven(exactShort);
  const newLong = newShort === short ? long : Math.floor((exactShort * long) / short);
  return width < height ? { width: newShort, height: newLong } : { width: newLong, height: newShort };
}

function createStandardRule(size: SizeFields): ResizeRule {
  return {
    computeSize(width, height) {
      if (size.shortest_edge) return resizeShortestEdge(width, height, size.shortest_edge, size.longest_edge);
      if (size.width) return { width: size.width, height: size.height };
      const scale = Math.min(size.max_height / height, size.max_width / width);
      return { width: Math.floor(width * scale), height: Math.floor(height * scale) };
    },
  };
}

function createConvNextRule(side: number, cropFraction: number): ResizeRule {
  const square = { width: side, height: side };
  if (side >= CONVNEXT_SQUARE_SIZE) return { computeSize: () => square };
  if (!(cropFraction > 0 && cropFraction <= side))
    throw createRangeError(OP, 'config.crop_pct', `be above 0 and at most ${side}`, cropFraction);
  const shortestEdge = Math.floor(side / cropFraction);
  return { computeSize: (width, height) => resizeShortestEdge(width, height, shortestEdge), cropSize: square };
}

function createSamRule(longestEdge: number): ResizeRule {
  return {
    computeSize(width, height) {
      const scale = longestEdge / Math.max(width, height);
      return { width: Math.floor(width * scale + 0.5), height: Math.floor(height * scale + 0.5) };
    },
  };
}

function createDptRule(size: SizeFields, keepsAspectRatio: boolean, multiple: number): ResizeRule {
  return {
    computeSize(width, height) {
      const scaleX = size.width / width;
      const scaleY = size.height / height;
      const commonScale = Math.abs(1 - scaleX) < Math.abs(1 - scaleY) ? scaleX : scaleY;
      return {
        width: roundHalfToEven(((keepsAspectRatio ? commonScale : scaleX) * width) / multiple) * multiple,
        height: roundHalfToEven(((keepsAspectRatio ? commonScale : scaleY) * height) / multiple) * multiple,
      };
    },
  };
}

function parseSize({ className, sizeRule, settings }: ProcessorConfig): SizeFields {
  let { size } = settings;
  if (typeof size === 'number' && !isEnabled(settings, 'default_to_square')) {
    const hasMaxSize = className === 'Detr' && settings.max_size !== null;
    const longestEdge = hasMaxSize ? parsePositiveInteger('max_size', settings.max_size) : undefined;
    size = { shortest_edge: parsePositiveInteger('size', size), longest_edge: longestEdge };
  }
  const fields = parseSizeFields('size', size);
  const forms = SIZE_FORMS[sizeRule];
  if (forms.includes(formatKeys(fields))) return fields;
  const rule = `be { ${forms.join(' } or { ')} } for ${className}`;
  throw createRangeError(OP, 'config.size', rule, `{ ${formatKeys(fields)} }`);
}

export function createResizeRule(config: ProcessorConfig): ResizeRule {
  const { sizeRule, settings } = config;
  if (!isEnabled(settings, 'do_resize')) return { computeSize: (width, height) => ({ width, height }) };
  const size = parseSize(config);
  switch (sizeRule) {
    case 'convnext':
      return createConvNextRule(size.shortest_edge, parseNumber(OP, 'config.crop_pct', settings.crop_pct));
    case 'sam':
      return createSamRule(size.longest_edge);
    case 'dpt': {
      const multiple = parsePositiveInteger('ensure_multiple_of', settings.ensure_multiple_of);
      return createDptRule(size, isEnabled(settings, 'keep_aspect_ratio'), multiple);
    }
    default:
      return createStandardRule(size);
  }
}
