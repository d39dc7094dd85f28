// The syntax of the vocabulary files that number their tokens.
import { createRangeError, quote } from '../../core/errors.js';

export const OP = 'parseVocabulary';

/** A token of a file, with its id and its line number, from 1. */
export interface Entry {
  token: string;
  id: number;
  line: number;
}

export function createLineError(line: number, rule: string, received: string): RangeError {
  return createRangeError(OP, `line ${line} of text`, rule, received);
}

/** The lookbehind keeps the time linear on a long run of spaces. */
const TRAILING_ID = /(?<![ \t])[ \t]+(\d+)[ \t]*$/;

/** `token id` lines. As in sherpa, an id with only spaces before it stands for the space. */
export function parseSherpaEntries(lines: readonly string[]): Entry[] {
  return lines.flatMap((text, index) => {
    if (/^[ \t]*$/.test(text)) return [];
    const match = TRAILING_ID.exec(text);
    if (!match) throw createLineError(index + 1, 'be a token, a space and an id, for format "sherpa"', quote(text));
    // Tokens hold no spaces in this format, so any before one are indentation.
    return { token: text.slice(0, match.index).replace(/^[ \t]+/, '') || ' ', id: Number(match[1]), line: index + 1 };
  });
}

const JSON_STRING = /"(?:[ !#-[\]-\uffff]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"/y;
const JSON_ID = /(?:0|[1-9]\d*)(?:\.0+)?(?![\d.eE])/y;
const MAX_LISTED_LANGUAGES = 5;

/** `JSON.parse` would silently drop a duplicate key, and names no line. */
class JsonScanner {
  line = 1;
  private offset = 0;

  constructor(private readonly text: string) {}

  consume(pattern: RegExp): string | undefined {
    const { text } = this;
    for (; this.offset < text.length && ' \t\n'.includes(text[this.offset]); this.offset++) {
      if (text[this.offset] === '\n') this.line++;
    }
    pattern.lastIndex = this.offset;
    const match = pattern.exec(text)?.[0];
    this.offset += match?.length ?? 0;
    return match;
  }

  expect(pattern: RegExp, description: string, key?: string): string {
    const match = this.consume(pattern);
    if (match !== undefined) return match;
    const rest = this.text.slice(this.offset);
    const rule = `have ${description}${key === undefined ? '' : ` ${quote(key)}`}, as the JSON of a vocab.json does`;
    throw createLineError(this.line, rule, rest ? quote(rest.split('\n', 1)[0]) : 'the end of the text');
  }

  parseObject<Value>(parseValue: (key: string) => Value): Map<string, Value> {
    const values = new Map<string, Value>();
    this.expect(/\{/y, 'an opening brace');
    if (this.consume(/\}/y)) return values;
    do {
      const key: string = JSON.parse(this.expect(JSON_STRING, 'a token in double quotes'));
      if (values.has(key)) throw createLineError(this.line, 'not repeat a token', quote(key));
      this.expect(/:/y, 'a colon after', key);
      values.set(key, parseValue(key));
    } while (this.consume(/,/y));
    this.expect(/\}/y, 'a comma or a closing brace');
    return values;
  }
}

function selectLanguage(entriesByLanguage: Map<string, Entry[]>, language: string | undefined): Entry[] {
  const names = [...entriesByLanguage.keys()];
  const entries = entriesByLanguage.get(language ?? names[0]);
  if (entries && (language !== undefined || names.length === 1)) return entries;
  const listed = names.slice(0, MAX_LISTED_LANGUAGES).map(quote).join(', ');
  const rule = `be one of the file's ${names.length} languages (${listed}${names.length > MAX_LISTED_LANGUAGES ? ', …' : ''})`;
  throw createRangeError(OP, 'language', rule, language === undefined ? language : quote(language));
}

/** A JSON object of ids, or an object of those by language. */
export function parseJsonEntries(text: string, language: string | undefined): Entry[] {
  const scanner = new JsonScanner(text);
  const parseEntry = (token: string): Entry => {
    const id = Number(scanner.expect(JSON_ID, 'a non-negative integer id for', token));
    return { token, id, line: scanner.line };
  };
  const parseEntries = (): Entry[] => [...scanner.parseObject(parseEntry).values()];
  const isNested = /^\s*\{\s*"[^"]*"\s*:\s*\{/.test(text);
  const entries = isNested ? selectLanguage(scanner.parseObject(parseEntries), language) : parseEntries();
  scanner.expect(/$/y, 'nothing after the closing brace');
  return entries;
}
