// Typed numbers as exact fractions, because `Number` would round them silently.

export interface Fraction {
  numerator: bigint;
  denominator: bigint;
}

const DECIMAL = /^([+-]?)(?=\.?\d)(\d*)\.?(\d*)(?:e([+-]?\d{1,4}))?$/i;
const PREFIXED_INTEGER = /^0(x[\da-f]+|o[0-7]+|b[01]+)$/i;

/** Accepts a typographic minus sign, and the suffix of a bigint literal. */
export function normalizeNumber(text: string): string {
  return text
    .trim()
    .replace('−', '-')
    .replace(/(?<=\d)n$/, '');
}

export function parseFraction(text: string): Fraction | undefined {
  if (PREFIXED_INTEGER.test(text)) return { numerator: BigInt(text), denominator: 1n };
  const match = DECIMAL.exec(text);
  if (!match) return undefined;
  const [, sign, integerDigits, fractionDigits, exponentText = '0'] = match;
  const exponent = Number(exponentText) - fractionDigits.length;
  return {
    numerator: BigInt(sign + integerDigits + fractionDigits) * 10n ** BigInt(Math.max(exponent, 0)),
    denominator: 10n ** BigInt(Math.max(-exponent, 0)),
  };
}

export function getInteger({ numerator, denominator }: Fraction): bigint | undefined {
  return numerator % denominator === 0n ? numerator / denominator : undefined;
}

export function isEqualToFraction(value: number | bigint, { numerator, denominator }: Fraction): boolean {
  if (typeof value === 'bigint') return value * denominator === numerator;
  if (!Number.isFinite(value)) return false;
  // Doubling is exact, and ends at an integer.
  let exponent = 0n;
  for (; !Number.isInteger(value); exponent++) value *= 2;
  return BigInt(value) * denominator === numerator << exponent;
}
