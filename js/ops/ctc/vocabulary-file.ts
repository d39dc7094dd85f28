// Splits a vocabulary file into lines, and rejects files of other kinds.
import { createRangeError, quote } from '../../core/errors.js';
import { type FileKind, findFileKind } from './file-kinds.js';
import { createLineError, OP } from './vocabulary-entries.js';

/** The kinds of file that `parseVocabulary` reads. */
export type VocabularyFormat = 'paddleocr' | 'huggingface' | 'sherpa';

const SIGNATURE_LENGTH = 4096;
const OTHER_KINDS: readonly FileKind[] = [
  [
    /^\s*\{[\s\S]*"(added_tokens"\s*:\s*\[|model"\s*:\s*\{\s*"(type|vocab)"\s*:\s*["[{])/,
    'a tokenizer.json; pass the vocab.json, or the JSON of this file\'s model.vocab, with format "huggingface"',
  ],
  [
    /^\s*\{[\s\S]*"(tokenizer_class|model_type|architectures|pad_token|added_tokens_decoder)"\s*:\s*["[{]/,
    'a model or tokenizer configuration; pass the vocab.json beside it, with format "huggingface"',
  ],
  [
    /^(#.*\n|\n)*(---\n|%YAML|- .+\n- |\w{2,}:( (?!\d+\n\S+ \d).*)?\n[ #\w\n-])/,
    'YAML; pass the entries of its list (character_dict in an inference.yml), unquoted and one per line, with format "paddleocr"',
  ],
  [/^\s*\[\s*"[^"\n]*"\s*,/, 'a JSON array; pass the result of JSON.parse to createCtcDecoder as vocabulary'],
  [
    /^([^\t\n]+\t-?\d.*\n)*[^\t\n]+\t-\d+\.\d/,
    'a SentencePiece .vocab file with scores; pass the model\'s tokens.txt, with format "sherpa"',
  ],
];
const JSON_OBJECT: FileKind = [/^\s*\{\s*"[^"\n]+"\s*:/, 'a JSON object; try format "huggingface"'];
const TOKEN_ID_LINES: FileKind = [
  /^(.*[ \t]\d+[ \t]*\n+){2}|^.+[ \t]\d+$/,
  'lines of a token and an id; try format "sherpa"',
];
const SINGLE_LINE: FileKind = [/^.{8,}$/, 'one long line; put each entry on a line of its own'];

function getOtherFormats(format: VocabularyFormat): FileKind[] {
  if (format === 'huggingface') return [[/^(?!\s*\{)(.*[ \t]\d+\n){2}/, TOKEN_ID_LINES[1]]];
  return format === 'sherpa' ? [JSON_OBJECT] : [JSON_OBJECT, TOKEN_ID_LINES, SINGLE_LINE];
}

/** Rejects the traces of another encoding. One U+FFFD may be a real entry. */
function validateCharacters(content: string, lines: readonly string[]): void {
  const hasReplacements = content.indexOf('\ufffd') !== content.lastIndexOf('\ufffd');
  lines.forEach((line, index) => {
    if (line.includes('\0') || (hasReplacements && line.includes('\ufffd'))) {
      throw createLineError(index + 1, "be text, decoded in the file's own encoding (save it as UTF-8)", quote(line));
    }
    if (line.includes('\r')) throw createLineError(index + 1, 'end with LF or CRLF', `a lone CR in ${quote(line)}`);
  });
}

/** Without a BOM and final newlines. */
export function splitVocabularyLines(text: string, format: VocabularyFormat): string[] {
  const content = text.replace(/^\ufeff+/, '').replaceAll('\r\n', '\n');
  const lines = content.split('\n');
  while (lines[lines.length - 1] === '') lines.pop();
  const start = `${lines.slice(0, 256).join('\n')}${lines.length > 1 ? '\n' : ''}`.slice(0, SIGNATURE_LENGTH);
  const kind = lines.length === 0 ? 'an empty file' : findFileKind(start, [...OTHER_KINDS, ...getOtherFormats(format)]);
  if (kind) throw createRangeError(OP, 'text', `be a vocabulary file of format ${quote(format)}`, kind);
  validateCharacters(content, lines);
  return lines;
}
