import { createRangeError, describeValue, quote } from '../../core/errors.js';
import { parseBoolean, parseInt32, parseNumber } from '../../core/guards.js';

/** The limit on a sample rate, as in `resample`. */
export const MAX_SAMPLE_RATE = 768000;

/** Reads the settings of a `preprocessor_config.json`. An absent one has transformers' default. */
export class ProcessorConfig {
  constructor(
    readonly op: string,
    readonly fields: Readonly<Record<string, unknown>>,
  ) {}

  getInteger(name: string, defaultValue: number, maxValue: number, minValue = 1): number {
    const value = parseInt32(this.op, `config.${name}`, this.getValue(name, defaultValue));
    if (value < minValue || value > maxValue) {
      throw createRangeError(this.op, `config.${name}`, `be from ${minValue} to ${maxValue}`, value);
    }
    return value;
  }

  getNumber(name: string, defaultValue: number): number {
    const value = parseNumber(this.op, `config.${name}`, this.getValue(name, defaultValue));
    if (!Number.isFinite(Math.fround(value))) throw createRangeError(this.op, `config.${name}`, 'be finite', value);
    return value;
  }

  getBoolean(name: string, defaultValue: boolean): boolean {
    return parseBoolean(this.op, `config.${name}`, this.getValue(name, defaultValue));
  }

  /** Throws unless a setting that would change the result has its default. */
  requireDefault(name: string, defaultValue: string | number): void {
    const value = this.getValue(name, defaultValue);
    if (value === defaultValue) return;
    const rule = `be ${typeof defaultValue === 'string' ? quote(defaultValue) : defaultValue}, the only supported value`;
    throw createRangeError(this.op, `config.${name}`, rule, describeValue(value));
  }

  private getValue(name: string, defaultValue: unknown): unknown {
    const value = this.fields[name];
    return value === undefined ? defaultValue : value;
  }
}
