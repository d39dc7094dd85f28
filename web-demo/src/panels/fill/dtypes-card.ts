import { type NumericDType, type Tensor, toArray } from 'tensorlane';
import { Card, type UpdateContext } from '../../ui/card.ts';
import { createHint, createTextBox } from '../../ui/controls.ts';
import { createFigure, h } from '../../ui/dom.ts';
import { InputError } from '../../ui/errors.ts';
import type { Status } from '../../ui/status-bar.ts';
import program from './dtypes-example.ts?program';
import { fillEachDType } from './dtypes-pipeline.ts';
import { type Fraction, getInteger, isEqualToFraction, normalizeNumber, parseFraction } from './exact-number.ts';

/** `fraction` is the typed value without rounding. NaN and the infinities have none. */
interface TypedValue {
  value: number | bigint;
  fraction?: Fraction;
}

function parseValue(text: string): TypedValue {
  const normalized = normalizeNumber(text);
  if (/^([+-]?Infinity|NaN)$/.test(normalized)) return { value: Number(normalized) };
  const fraction = parseFraction(normalized);
  if (!fraction) throw new InputError(`Value: “${text}” is not a number. Type one such as -3.14 or 1e10.`);
  const integer = getInteger(fraction);
  const fitsIn64Bits = integer !== undefined && integer >= -(2n ** 63n) && integer < 2n ** 64n;
  const needsBigInt = fitsIn64Bits && !isEqualToFraction(Number(normalized), fraction);
  return { value: needsBigInt ? integer : Number(normalized), fraction };
}

function describeConversion({ dtype, data }: Tensor<NumericDType>, { value, fraction }: TypedValue): string {
  const stored = data[0];
  if (fraction ? isEqualToFraction(stored, fraction) : Object.is(stored, value)) return 'exact';
  if (dtype.startsWith('float')) return Number.isFinite(stored) ? 'rounded' : 'overflowed';
  if (dtype === 'bool' || !fraction) return 'converted';
  return BigInt(stored) === fraction.numerator / fraction.denominator ? 'truncated' : 'wrapped';
}

function createTile(x: Tensor<NumericDType>, typed: TypedValue): HTMLElement {
  const conversion = describeConversion(x, typed);
  const stored = x.data[0];
  // The shortest decimal form of a rounded float64 is the typed one, which would hide the rounding.
  const needsDigits = x.dtype === 'float64' && conversion === 'rounded';
  const text = needsDigits ? Number(stored).toPrecision(20).replace(/\.0+$/, '') : String(toArray(x));
  const bytes = new Uint8Array(x.data.buffer, x.data.byteOffset, x.data.byteLength);
  const hex = Array.from(bytes.toReversed(), (byte) => byte.toString(16).padStart(2, '0')).join('');
  const tile = createFigure(x.dtype, conversion, h('data', {}, text), h('small', {}, `0x${hex}`));
  tile.classList.toggle('exact', conversion === 'exact');
  return tile;
}

export function createDTypesCard(): Card {
  const text = createTextBox('Value', '-3.25');
  const hint = createHint('Try 300, 0.1, 65520, 9007199254740993 or NaN. Integers truncate and wrap; floats round.');

  function update(context: UpdateContext): Status {
    const typed = parseValue(text.value);
    context.showProgram(program, { value: typed.value });
    const tensors = context.runStep('fill, in every dtype', () => fillEachDType(typed.value));
    const tiles = tensors.map((x) => createTile(x, typed));
    context.showResult([h('div', { class: 'tiles' }, ...tiles)]);
    const message = `Exact in ${tiles.filter((tile) => tile.matches('.exact')).length} of ${tiles.length} dtypes.`;
    const isRounded = typed.fraction && !isEqualToFraction(typed.value, typed.fraction);
    return { message: isRounded ? `${message} JavaScript first rounds this number to float64.` : message };
  }

  return new Card({ name: 'Fill each dtype', controls: [text, hint], update });
}
