import { FLOAT_DTYPES, type FloatDType, NUMERIC_DTYPES } from '../../core/dtype.js';
import { createRangeError, formatList } from '../../core/errors.js';
import { parseOneOf } from '../../core/guards.js';
import type { TensorFields } from '../../core/tensor.js';
import { getArrayDType } from '../../core/typed-array.js';
import { parseAnyTensor, parseTensor } from '../../inputs/parse-tensor.js';
import type { StoredTensor } from '../../runtime/call.js';

const WINDOW_NAMES = ['hann'] as const;

/** Mono float samples, `[L]` or `[1, L]`, as a 1-D tensor. */
export function parseSamples(op: string, value: unknown): TensorFields<FloatDType> {
  const samples = parseAnyTensor(op, 'samples', value);
  // Nested arrays are converted to float64, which would hide integer PCM in an array of channels.
  const dtype = (Array.isArray(value) && getArrayDType(value[0])) || samples.dtype;
  if (dtype !== 'float32' && !FLOAT_DTYPES.includes(dtype as FloatDType)) {
    throw new TypeError(
      `${op}: samples must have a float dtype (convert integer PCM with pcmToMono), received ${dtype}`,
    );
  }
  const { shape } = samples;
  if (shape.length === 2 && shape[0] === 1) {
    samples.shape = [shape[1]];
  } else if (shape.length !== 1) {
    const rule = 'be 1-D or [1, L] (downmix several channels with pcmToMono)';
    throw createRangeError(op, 'samples', rule, `shape ${formatList(shape)}`);
  }
  return samples as TensorFields<FloatDType>;
}

/** The weights of the option `window`, or undefined for the periodic Hann window. */
export function parseWindow(op: string, value: unknown): StoredTensor | undefined {
  if (typeof value === 'string') parseOneOf(op, 'window', value, WINDOW_NAMES);
  else if (value !== undefined) return parseTensor(op, 'window', value, NUMERIC_DTYPES);
  return undefined;
}
