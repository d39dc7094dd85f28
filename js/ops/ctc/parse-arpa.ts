import { allocateOrThrow, createRangeError, createTypeError } from '../../core/errors.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import { ctcArpaModule } from '../../prebuilt/ctc_arpa.js';
import type { StoredTensor } from '../../runtime/call.js';
import { createPersistentTensor } from '../../runtime/persistent-tensor.js';
import { run, runOne } from '../../runtime/run.js';
import { type FileKind, findFileKind } from './file-kinds.js';
import { getLanguageModelTensor, type LanguageModel, registerLanguageModel } from './language-model.js';
import { packStringTable, parseStringArray } from './string-table.js';
import { writeUtf8 } from './utf8.js';

const OP = 'parseArpa';
const SIGNATURE_LENGTH = 512;
const OTHER_KINDS: readonly FileKind[] = [
  [/^mmap lm /, 'a KenLM binary file; pass the ARPA file that it was built from'],
  [/^[^\n]*\\data\\\r[^\r\n]/, 'lines that end with a lone CR; save it with LF or CRLF'],
  [/\0/, 'a binary file; convert it to ARPA text'],
];

class ArpaModel implements LanguageModel {
  readonly order: number;

  constructor(readonly ngramCounts: readonly number[]) {
    this.order = ngramCounts.length;
  }

  scoreWords(words: readonly string[]): number {
    const op = 'scoreWords';
    const operands = [
      getLanguageModelTensor(op, 'this', this),
      packStringTable(op, parseStringArray(op, 'words', words)),
    ];
    return runOne(op, ctcArpaModule, operands, (native) => native.scoreWords()).data[0] as number;
  }
}

/** Chromium's `encode` takes several times as long as its `encodeInto`. */
function encodeText(text: string): Uint8Array {
  if (typeof TextEncoder !== 'function') {
    const bytes = new Uint8Array(3 * text.length);
    return bytes.subarray(0, writeUtf8(text, bytes, 0));
  }
  const encoder = new TextEncoder();
  const head = new Uint8Array(text.length);
  const { read, written } = encoder.encodeInto(text, head);
  if (read === text.length) return head;
  const bytes = new Uint8Array(written + 3 * (text.length - read));
  bytes.set(head.subarray(0, written));
  return bytes.subarray(0, written + encoder.encodeInto(text.slice(read), bytes.subarray(written)).written);
}

function parseText(value: unknown): StoredTensor {
  let bytes = value;
  if (typeof value === 'string') bytes = allocateOrThrow(OP, 'the bytes of text', () => encodeText(value));
  else if (Object.prototype.toString.call(value) === '[object ArrayBuffer]')
    bytes = new Uint8Array(value as ArrayBuffer);
  else if (!ArrayBuffer.isView(value))
    throw createTypeError(OP, 'text', 'a string, a Uint8Array or an ArrayBuffer', value);
  const tensor = parseTensor(OP, 'text', bytes, ['uint8']);
  const start =
    typeof value === 'string'
      ? value.slice(0, SIGNATURE_LENGTH)
      : String.fromCharCode(...(tensor.data as Uint8Array).subarray(0, SIGNATURE_LENGTH));
  const kind = findFileKind(start, OTHER_KINDS);
  if (kind) throw createRangeError(OP, 'text', 'be an ARPA file', kind);
  return tensor;
}

/**
 * Reads an n-gram language model in ARPA format, of order 1 to 6 and with up to 50 million n-grams, for a CTC decoder's
 * `languageModel` option. `text` is a string or UTF-8 bytes. A damaged file is a RangeError that names the line.
 *
 * @example
 * const model = parseArpa('\\data\\\nngram 1=2\n\n\\1-grams:\n-1 yes\n-1 </s>\n\n\\end\\\n');
 * Math.exp(model.scoreWords(['yes'])); // 0.01
 */
export function parseArpa(text: string | Uint8Array | ArrayBuffer): LanguageModel {
  const bytes = parseText(text);
  const [trie, sizes] = run(OP, ctcArpaModule, [bytes], (native) => native.planArpa());
  const [length, ...ngramCounts] = sizes.data as Int32Array;
  const tensor = createPersistentTensor(OP, 'int32', length);
  run(OP, ctcArpaModule, [bytes, trie], (native) => native.parseArpa(), parseOut(OP, tensor.data));
  const model = new ArpaModel(ngramCounts);
  registerLanguageModel(model, tensor);
  return model;
}
