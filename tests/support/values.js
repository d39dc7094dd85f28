// Tensors as plain values, with none of the library's code, for the reference implementations.
import { countElements } from './random.js';

const { abs, floor, log2, max } = Math;

export function decodeFloat16(bits) {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const sign = bits >> 15 ? -1 : 1;
  if (exponent === 31) return fraction ? Number.NaN : sign * Infinity;
  return sign * (exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24);
}

export function roundToEven(value) {
  const below = floor(value);
  const rest = value - below;
  return rest > 0.5 || (rest === 0.5 && below % 2 !== 0) ? below + 1 : below;
}

/** The nearest float16, ties to even. */
export function roundToFloat16(value) {
  if (abs(value) >= 65520) return value * Infinity;
  const unit = 2 ** (max(floor(log2(abs(value))), -14) - 10);
  return roundToEven(value / unit) * unit;
}

/** A tensor's values, flat: numbers (0 and 1 for bool), bigints or strings. */
export function getValues({ dtype, shape, data }) {
  if (dtype === 'float16' && data[Symbol.toStringTag] === 'Uint16Array') return Array.from(data, decodeFloat16);
  if (!dtype.endsWith('int4')) return Array.from(data);
  return Array.from({ length: countElements(shape) }, (_, i) => {
    const nibble = (data[i >> 1] >> (4 * (i % 2))) & 15;
    return dtype === 'int4' && nibble > 7 ? nibble - 16 : nibble;
  });
}

/** Asserts a tensor's dtype, shape and values. NaN equals NaN, and -0 equals 0. */
export function expectTensor(actual, dtype, shape, values, { atol = 0, rtol = 0 } = {}) {
  const actualValues = getValues(actual);
  expect({ dtype: actual.dtype, shape: actual.shape, count: actualValues.length }).toEqual({
    dtype,
    shape,
    count: values.length,
  });
  const { is } = Object;
  const { isFinite: finite } = Number;
  const index = actualValues.findIndex((value, i) => {
    const expected = values[i];
    if (value === expected || is(value, expected)) return false;
    return !(finite(expected) && abs(value - expected) <= atol + rtol * abs(expected));
  });
  if (index >= 0) expect({ index, value: actualValues[index] }).toEqual({ index, value: values[index] });
}
