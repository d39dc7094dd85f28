// The `allow` option.
import { createRangeError, quote } from '../../core/errors.js';
import type { StoredTensor } from '../../runtime/call.js';
import { type Alphabet, parseByteEntry } from './alphabet.js';
import { parseStringArray } from './string-table.js';
import { encodeByteString } from './utf8.js';

export type AllowRule = string | RegExp | string[];

const RANGE_ENDS = /^(\p{Nd}{2}|\p{Ll}{2}|\p{Lu}{2})$/u;

export function parseAllowRule(op: string, value: unknown): AllowRule {
  if (typeof value === 'string') return value;
  if (Object.prototype.toString.call(value) !== '[object RegExp]') {
    return parseStringArray(op, 'allow', value, 'a string, a RegExp or an array of strings');
  }
  // A global or sticky RegExp keeps state between tests.
  const { source, flags } = value as RegExp;
  return new RegExp(source, flags.replace(/[gy]/g, ''));
}

export function formatAllowRule(rule: AllowRule): string {
  return rule instanceof RegExp ? `${rule}` : JSON.stringify(rule);
}

function validateNoRange(op: string, text: string): void {
  const characters = [...text];
  const isRangeHyphen = (index: number): boolean => {
    const [first, hyphen, last] = [characters[index - 1], characters[index], characters[index + 1]];
    return hyphen === '-' && first < last && RANGE_ENDS.test(first + last);
  };
  if (!characters.some((_, index) => isRangeHyphen(index))) return;
  const source = characters.map((character, i) => (isRangeHyphen(i) ? '-' : character.replace(/[\\\]^/-]/, '\\$&')));
  const flags = characters.length < text.length ? 'u' : '';
  const rule = `list its characters, not a range: pass the RegExp /[${source.join('')}]/${flags}, or move the hyphen last`;
  throw createRangeError(op, 'allow', rule, quote(text));
}

function createEntryFilter(
  op: string,
  { vocabulary, hasBytes }: Alphabet,
  rule: AllowRule,
): (entry: string) => boolean {
  if (Array.isArray(rule)) {
    const entries = new Set(vocabulary);
    const index = rule.findIndex((entry) => !entries.has(entry));
    if (index >= 0) throw createRangeError(op, `allow[${index}]`, 'be an entry of the vocabulary', quote(rule[index]));
    const allowed = new Set(rule);
    return (entry) => allowed.has(entry);
  }
  const characters = typeof rule === 'string' ? [...rule] : [];
  if (typeof rule === 'string') validateNoRange(op, rule);
  const allowed = new Set(characters);
  const isAllowed = (character: string): boolean =>
    typeof rule === 'string' ? allowed.has(character) : rule.test(character);
  // The bytes of listed characters that have no entry of their own.
  const entries = new Set(hasBytes ? vocabulary : []);
  const fallbackBytes = hasBytes
    ? encodeByteString(characters.filter((character) => !entries.has(character)).join(''))
    : '';
  return (entry) => {
    const byte = parseByteEntry(entry);
    if (byte === undefined) return [...entry].every(isAllowed);
    return byte < 0x80 ? isAllowed(String.fromCharCode(byte)) : fallbackBytes.includes(String.fromCharCode(byte));
  };
}

/** The ids of the classes that `rule` allows. */
export function findAllowedClasses(op: string, alphabet: Alphabet, rule: AllowRule): StoredTensor {
  const { vocabulary } = alphabet;
  const isAllowed = createEntryFilter(op, alphabet, rule);
  const ids = [...vocabulary.keys()].filter((id) => isAllowed(vocabulary[id]));
  if (ids.every((id) => vocabulary[id] === '' || alphabet.isBlank(id))) {
    const received = typeof rule === 'string' ? quote(rule) : formatAllowRule(rule);
    throw createRangeError(op, 'allow', 'match an entry of the vocabulary other than the blank', received);
  }
  return { dtype: 'int32', shape: [ids.length], data: new Int32Array(ids) };
}
