import { createRangeError, quote } from '../../core/errors.js';
import { parseInt32, parseOneOf, parseString } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import { createLineError, type Entry, OP, parseJsonEntries, parseSherpaEntries } from './vocabulary-entries.js';
import { splitVocabularyLines, type VocabularyFormat } from './vocabulary-file.js';

export type { VocabularyFormat };

/** Options of {@link parseVocabulary}. */
export interface ParseVocabularyOptions {
  /** `'paddleocr'`: one entry per line. `'huggingface'`: a `vocab.json`. `'sherpa'`: `token id` lines. */
  format: VocabularyFormat;
  /** The model's class count. The entries that the format leaves implicit are added or omitted to reach it. */
  classCount?: number | undefined;
  /** The class of the blank, from the end if negative, in place of the format's rule. */
  blankIndex?: number | undefined;
  /** The key to read from a `vocab.json` that is nested by language. */
  language?: string | undefined;
}

/** A model's classes, to spread into the options of `createCtcDecoder`. */
export interface Vocabulary {
  /** The text of each class. The blank's is `''`. */
  vocabulary: string[];
  /** The class of the blank. */
  blankIndex: number;
  /** Another class that models with this vocabulary may use as the blank. */
  secondBlankIndex?: number | undefined;
  /** True for `'paddleocr'`, whose models read Arabic and Hebrew from left to right. */
  visualOrder?: boolean | undefined;
}

const OPTIONS = ['format', 'classCount', 'blankIndex', 'language'] as const;
const FORMATS = ['paddleocr', 'huggingface', 'sherpa'] as const;
const MAX_CLASS_COUNT = 2 ** 24;
/** In order of precedence. */
const BLANK_TOKENS = { huggingface: ['<blank>', '<pad>', '[PAD]'], sherpa: ['<blk>', '<blank>', '<eps>'] };
const SILENT_TOKENS = ['<s>', '</s>', '<pad>', '<sos/eos>'];

function resolveBlankIndex(blankIndex: number, classCount: number): number {
  if (blankIndex >= -classCount && blankIndex < classCount) return (blankIndex + classCount) % classCount;
  const rule = `be from ${-classCount} to ${classCount - 1} for ${classCount} classes`;
  throw createRangeError(OP, 'blankIndex', rule, blankIndex);
}

function createClassCountError(classCount: number, range: string, entryCount: number): RangeError {
  const rule = `be ${range} for a file of ${entryCount} entries (is it the model's own vocabulary?)`;
  return createRangeError(OP, 'classCount', rule, classCount);
}

function readDictionary(lines: string[], classCount: number | undefined, blankIndex: number | undefined): Vocabulary {
  // A class count that leaves no room for an added blank means that a line stands for it.
  const namesBlank = classCount === lines.length && (blankIndex !== undefined || /^\W?(blank|blk)\W?$/i.test(lines[0]));
  const listsBlank = namesBlank || lines[blankIndex ?? 0] === '';
  const minCount = lines.length + (listsBlank ? 0 : 1);
  const count = classCount ?? minCount + (listsBlank && lines[lines.length - 1] === ' ' ? 0 : 1);
  if (count !== minCount && count !== minCount + 1) {
    throw createClassCountError(count, `${minCount} or ${minCount + 1}`, lines.length);
  }
  const vocabulary = count > minCount ? [...lines, ' '] : lines;
  const blank = resolveBlankIndex(blankIndex ?? 0, count);
  vocabulary.splice(blank, listsBlank ? 1 : 0, '');
  return { vocabulary, blankIndex: blank, visualOrder: true };
}

/** The tokens by id. Two spellings of one text, such as `|` and a space, may share an id. */
function sortTokens(entries: Entry[], getText: (token: string) => string): string[] {
  const tokens: string[] = [];
  for (const { token, id, line } of entries.sort((a, b) => a.id - b.id)) {
    if (id === tokens.length) {
      tokens.push(token);
    } else if (id > tokens.length || getText(token) === '' || getText(token) !== getText(tokens[id])) {
      const rule =
        id > tokens.length
          ? `leave no gap in the ids (${tokens.length} is missing)`
          : `not repeat the id of ${quote(tokens[id])}`;
      throw createLineError(line, rule, `${quote(token)} with id ${id}`);
    }
  }
  return tokens;
}

function findBlanks(tokens: readonly string[], format: 'huggingface' | 'sherpa'): [number, number | undefined] {
  const names = BLANK_TOKENS[format];
  const name = names.find((token) => tokens.includes(token));
  if (name === undefined) {
    const rule = `be given for a file that has no blank token (${names.join(', ')})`;
    throw createRangeError(OP, 'blankIndex', rule, undefined);
  }
  const blank = tokens.indexOf(name);
  if (name !== '<pad>') return [blank, undefined];
  // Models converted from fairseq keep its blank, <s>; those that transformers fine-tunes use the padding token.
  if (blank === 1 && tokens[0] === '<s>') return [blank, 0];
  return [blank, tokens.includes('[PAD]') ? tokens.indexOf('[PAD]') : undefined];
}

function readNumberedEntries(
  entries: Entry[],
  format: 'huggingface' | 'sherpa',
  classCount: number | undefined,
  blankIndex: number | undefined,
): Vocabulary {
  const isSherpa = format === 'sherpa';
  const getText = (token: string): string => {
    if (SILENT_TOKENS.includes(token) || BLANK_TOKENS[format].includes(token)) return '';
    return token === '|' && !isSherpa ? ' ' : token.replaceAll('▁', ' ');
  };
  const tokens = sortTokens(entries, getText);
  let listedCount = tokens.length;
  while (isSherpa && listedCount > 0 && /^#\d+$/.test(tokens[listedCount - 1])) listedCount--;
  const texts = tokens.slice(0, listedCount).map(getText);

  // NeMo's files omit their blank, which is the class after the last entry.
  const count = classCount ?? listedCount + (blankIndex === listedCount ? 1 : 0);
  const [blank, secondBlank] =
    blankIndex === undefined ? findBlanks(tokens, format) : [resolveBlankIndex(blankIndex, count)];
  let minCount = listedCount;
  while (minCount > blank + 1 && texts[minCount - 1] === '') minCount--;
  minCount = Math.max(minCount, blank + 1);
  const maxCount = isSherpa ? Math.max(tokens.length, blank === listedCount ? blank + 1 : 0) : MAX_CLASS_COUNT;
  if (count < minCount || count > maxCount) {
    const range = !isSherpa
      ? `at least ${minCount}`
      : minCount >= maxCount
        ? `${maxCount}`
        : `from ${minCount} to ${maxCount}`;
    throw createClassCountError(count, range, tokens.length);
  }
  const vocabulary = Array.from({ length: count }, (_, id) => (id === blank ? '' : (texts[id] ?? '')));
  if (secondBlank === undefined || secondBlank >= count) return { vocabulary, blankIndex: blank };
  return { vocabulary, blankIndex: blank, secondBlankIndex: secondBlank };
}

/**
 * Reads a model's vocabulary file. LF or CRLF, a BOM and final newlines make no difference, and entries are never
 * trimmed. A damaged file, or one of another kind, is a RangeError that names the line or the kind.
 *
 * @example
 * const decoder = createCtcDecoder({ ...parseVocabulary('a\nb\n', { format: 'paddleocr' }), input: 'probs' });
 */
export function parseVocabulary(text: string, options: ParseVocabularyOptions): Vocabulary {
  parseString(OP, 'text', text);
  const { format: formatName, classCount, blankIndex, language } = parseOptions(OP, options, OPTIONS);
  const format = parseOneOf(OP, 'format', formatName, FORMATS);
  if (blankIndex !== undefined) parseInt32(OP, 'blankIndex', blankIndex);
  if (classCount !== undefined && (parseInt32(OP, 'classCount', classCount) < 1 || classCount > MAX_CLASS_COUNT)) {
    throw createRangeError(OP, 'classCount', `be from 1 to ${MAX_CLASS_COUNT}`, classCount);
  }
  if (language !== undefined) {
    parseString(OP, 'language', language);
    if (format !== 'huggingface') throw createRangeError(OP, 'format', 'be "huggingface" with language', quote(format));
  }
  const lines = splitVocabularyLines(text, format);
  if (format === 'paddleocr') return readDictionary(lines, classCount, blankIndex);
  const entries = format === 'sherpa' ? parseSherpaEntries(lines) : parseJsonEntries(lines.join('\n'), language);
  return readNumberedEntries(entries, format, classCount, blankIndex);
}
