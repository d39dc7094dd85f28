import { FLOAT_DTYPES, type FloatDType } from '../../core/dtype.js';
import { createRangeError, createTypeError, quote } from '../../core/errors.js';
import { parseNumber } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { DTypeOf, OutOptions, Tensor, TensorLike } from '../../core/tensor.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import { audioFeaturesModule } from '../../prebuilt/audio_features.js';
import { runOne } from '../../runtime/run.js';

/** Options of {@link powerToDb}. */
export interface PowerToDbOptions extends OutOptions {
  /** The power that becomes 0 dB, or `'max'` for the maximum. Default 1. */
  ref?: number | 'max' | undefined;
  /** The lower bound of `x` and `ref`, above 0. Default 1e-10. */
  amin?: number | undefined;
  /** The dynamic range below the maximum, in dB. Infinity disables the bound. Default 80. */
  topDb?: number | undefined;
}

const OPTIONS = ['ref', 'amin', 'topDb', 'out'] as const;

/** Returns undefined for `'max'`. */
function parseReference(op: string, value: unknown): number | undefined {
  if (typeof value === 'number') return value;
  if (typeof value !== 'string') throw createTypeError(op, 'ref', 'a number or "max"', value);
  if (value !== 'max') throw createRangeError(op, 'ref', 'be a number or "max"', quote(value));
  return undefined;
}

/**
 * Converts a power spectrogram to decibels, 10 · log10(x / ref), in x's dtype (librosa's `power_to_db`). The maximum,
 * for `ref: 'max'` and `topDb`, is taken over the last two axes.
 *
 * @example
 * powerToDb(new Float32Array([1, 0.01, 0])).data; // Float32Array [0, -20, -80]
 */
export function powerToDb<X extends TensorLike>(x: X, options?: PowerToDbOptions): Tensor<DTypeOf<X, FloatDType>> {
  const op = 'powerToDb';
  const input = parseTensor(op, 'x', x, FLOAT_DTYPES);
  const { ref = 1, amin = 1e-10, topDb = 80, out } = parseOptions(op, options, OPTIONS);
  const params = {
    ref: parseReference(op, ref),
    amin: parseNumber(op, 'amin', amin),
    topDb: parseNumber(op, 'topDb', topDb),
  };
  return runOne(op, audioFeaturesModule, [input], (native) => native.powerToDb(params), parseOut(op, out));
}
