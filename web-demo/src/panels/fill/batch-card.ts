import { Card, type UpdateContext } from '../../ui/card.ts';
import { createRadioGroup, createTextBox } from '../../ui/controls.ts';
import { createFigure, createScroller, createTable, h } from '../../ui/dom.ts';
import { InputError } from '../../ui/errors.ts';
import { formatCount, formatTensorType } from '../../ui/format.ts';
import type { Status } from '../../ui/status-bar.ts';
import program from './batch-example.ts?program';
import { type BatchSettings, padSequences } from './batch-pipeline.ts';
import { getInteger, normalizeNumber, parseFraction } from './exact-number.ts';

const MAX_LENGTH = 8192;
const SAMPLE_TEXT = '101 759 208 102\n101 42 102\n101 88 317 64 950 102\n101 102';

function parseInteger(label: string, text: string): bigint {
  const fraction = parseFraction(normalizeNumber(text));
  const value = fraction && getInteger(fraction);
  if (value === undefined) throw new InputError(`${label}: “${text}” is not an integer.`);
  return value;
}

function parseElement(label: string, text: string, dtype: BatchSettings['dtype']): number | bigint {
  const value = parseInteger(label, text);
  if (BigInt.asIntN(64, value) !== value) throw new InputError(`${label}: ${text} is outside the range of int64.`);
  if (dtype === 'int64') return value;
  if (BigInt.asIntN(32, value) === value) return Number(value);
  throw new InputError(`${label}: ${text} is outside the range of int32. Set Type to int64.`);
}

/** One sequence per innermost pair of brackets, as in JSON or Python, or else one per line. */
function parseSequences(text: string, dtype: BatchSettings['dtype']): BatchSettings['sequences'] {
  if (!text.trim()) throw new InputError('Sequences: type at least one integer.');
  const parts = text.includes('[') ? text.match(/\[[^[\]]*\]|[^[\]\s,][^[\]\n]*/g) : text.trimEnd().split('\n');
  return (parts ?? []).map((part, index) => {
    const tokens = part.match(/[^\s,[\]]+/g) ?? [];
    return tokens.map((token) => parseElement(`Sequence ${index + 1}`, token, dtype)) as number[] | bigint[];
  });
}

function parseLength(text: string, sequences: unknown[][]): number | undefined {
  const longestLength = sequences.reduce((max, { length }) => Math.max(max, length), 0);
  if (longestLength === 0 && !text.trim()) throw new InputError('Sequences: type at least one integer.');
  if (!text.trim()) return undefined;
  const length = Number(parseInteger('Length', text));
  const minLength = Math.max(1, longestLength);
  if (length < minLength) throw new InputError(`Raise Length to at least ${minLength}, or leave it empty.`);
  if (length > MAX_LENGTH) throw new InputError(`Lower Length to at most ${MAX_LENGTH}, or leave it empty.`);
  return length;
}

export function createBatchCard(): Card {
  const text = createTextBox('Sequences', SAMPLE_TEXT, { rowCount: 4, placeholder: 'one per line, or [[1, 2], [3]]' });
  const length = createTextBox('Length', '', { placeholder: 'longest' });
  const padValue = createTextBox('Pad value', '0');
  const side = createRadioGroup('Side', ['right', 'left']);
  const dtype = createRadioGroup('Type', ['int32', 'int64']);
  for (const { element } of [length, padValue, side, dtype]) element.classList.add('half-width');

  function update(context: UpdateContext): Status {
    const sequences = parseSequences(text.value, dtype.value);
    const settings = {
      sequences,
      length: parseLength(length.value, sequences),
      value: parseElement('Pad value', padValue.value, dtype.value),
      side: side.value,
      dtype: dtype.value,
    };
    context.showProgram(program, settings);
    const { values, mask, lengths } = context.runStep('padBatch', () => padSequences(settings));
    const [rowCount, columnCount] = values.shape;
    const getClassName = (index: number): string => (mask.data[index] ? 'value' : 'padding');
    const figures = [
      ...Object.entries({ Values: values, Mask: mask }).map(([title, x]) =>
        createFigure(title, formatTensorType(x), createScroller(createTable(x.data, columnCount, getClassName))),
      ),
      createFigure('Lengths', '', createScroller(createTable(lengths.data, 1))),
    ];
    context.showResult([h('div', { class: 'batch' }, ...figures)]);
    return { message: `${formatCount(rowCount, 'sequence')}, padded to length ${columnCount}.` };
  }

  return new Card({ name: 'Pad a batch', controls: [text, length, padValue, side, dtype], update });
}
