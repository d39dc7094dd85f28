// Reads a preprocessor_config.json as transformers does: a missing setting has its class's default, and a null one is
// unset.
import { createRangeError, createTypeError, quote } from '../../core/errors.js';
import { isList, parseBoolean, parseInt32, parseString } from '../../core/guards.js';
import { COMMON_DEFAULTS, PROCESSOR_CLASSES, type ProcessorClass, type Settings } from './processor-classes.js';
import type { ImageSize } from './types.js';

export const OP = 'createImageProcessor';

export interface ProcessorConfig extends Omit<ProcessorClass, 'defaults'> {
  className: string;
  settings: Settings;
}

/** transformers' `SizeDict`. */
export type SizeFields = Readonly<Record<string, number>>;

function parseObject(name: string, value: unknown): Settings {
  if (typeof value !== 'object' || value === null || isList(value)) throw createTypeError(OP, name, 'an object', value);
  return value as Settings;
}

function findClassName(config: Settings): string {
  const hasLegacyType = config.image_processor_type == null && config.feature_extractor_type != null;
  const key = hasLegacyType ? 'feature_extractor_type' : 'image_processor_type';
  const type = config[key];
  if (type === undefined) throw createTypeError(OP, `config.${key}`, 'a class name such as "ViTImageProcessor"', type);
  const className = parseString(OP, `config.${key}`, type).match(
    /^(\w+?)(ImageProcessor(Fast|Pil)?|FeatureExtractor)$/,
  )?.[1];
  if (className && Object.hasOwn(PROCESSOR_CLASSES, className)) return className;
  const rule = `be the image processor of ${Object.keys(PROCESSOR_CLASSES).join(', ')}`;
  throw createRangeError(OP, `config.${key}`, rule, quote(type as string));
}

export function parseConfig(value: unknown): ProcessorConfig {
  // processor_config.json nests the same settings.
  const file = parseObject('config', value);
  const config = file.image_processor == null ? file : parseObject('config.image_processor', file.image_processor);
  const className = findClassName(config);
  const { sizeRule, steps, defaults } = PROCESSOR_CLASSES[className];
  const overrides = Object.fromEntries(Object.entries(config).filter(([, setting]) => setting !== undefined));
  if (className === 'Detr') {
    overrides.size ??= defaults.size;
    overrides.default_to_square = false;
    if (!('do_pad' in overrides) && overrides.pad_and_return_pixel_mask === false) overrides.do_pad = false;
  }
  if (className === 'CLIP' && overrides.use_square_size) overrides.size = { height: 224, width: 224 };
  return { className, sizeRule, steps, settings: { ...COMMON_DEFAULTS, ...defaults, ...overrides } };
}

export function isEnabled(settings: Settings, key: string): boolean {
  return parseBoolean(OP, `config.${key}`, settings[key] ?? false);
}

export function parsePositiveInteger(key: string, value: unknown): number {
  const integer = parseInt32(OP, `config.${key}`, value);
  if (integer < 1) throw createRangeError(OP, `config.${key}`, 'be at least 1', integer);
  return integer;
}

/** A number is a square, and a list is `[height, width]`. */
export function parseSizeFields(key: string, value: unknown): SizeFields {
  if (typeof value === 'number') return { height: parsePositiveInteger(key, value), width: value };
  const isPair = Array.isArray(value) && value.length === 2;
  const fields = isPair ? { height: value[0], width: value[1] } : parseObject(`config.${key}`, value);
  const entries = Object.entries(fields).filter(([, size]) => size != null);
  return Object.fromEntries(entries.map(([name, size]) => [name, parsePositiveInteger(`${key}.${name}`, size)]));
}

/** The keys, sorted, as in `'height, width'`. */
export function formatKeys(fields: SizeFields): string {
  return Object.keys(fields).sort().join(', ');
}

export function parseFixedSize(key: string, value: unknown): ImageSize {
  const fields = value == null ? {} : parseSizeFields(key, value);
  const keys = formatKeys(fields);
  if (keys !== 'height, width') throw createRangeError(OP, `config.${key}`, 'be { height, width }', `{ ${keys} }`);
  return { width: fields.width, height: fields.height };
}
