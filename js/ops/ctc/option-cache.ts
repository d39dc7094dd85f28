import { createRangeError } from '../../core/errors.js';
import { ctcModule } from '../../prebuilt/ctc.js';
import type { StoredTensor } from '../../runtime/call.js';
import { createPersistentTensor } from '../../runtime/persistent-tensor.js';
import { runOne } from '../../runtime/run.js';
import { type AllowRule, findAllowedClasses, formatAllowRule } from './allow.js';
import { type Alphabet, hasRightToLeftLetter } from './alphabet.js';
import { trimLeadingSpaces, trimTrailingSpaces } from './hypothesis.js';
import { packStringTable } from './string-table.js';
import { Tokenizer } from './tokenizer.js';

/** A stream copies a smaller hotword automaton into WebAssembly on every push. */
const MIN_PERSISTENT_LENGTH = 2 ** 16;

/** A decoder's compiled forms of the options that it last received. */
export class OptionCache {
  private tokenizer: Tokenizer | undefined;
  private allow: { key: string; ids: StoredTensor } | undefined;
  private hotwords: { texts: string[]; automaton: StoredTensor; isPersistent: boolean } | undefined;
  private isRightToLeft: boolean | undefined;

  constructor(readonly alphabet: Alphabet) {}

  getTokenizer(): Tokenizer {
    this.tokenizer ??= new Tokenizer(this.alphabet);
    return this.tokenizer;
  }

  getAllowedClasses(op: string, rule: AllowRule): StoredTensor {
    const key = formatAllowRule(rule);
    if (this.allow?.key !== key) this.allow = { key, ids: findAllowedClasses(op, this.alphabet, rule) };
    return this.allow.ids;
  }

  getHotwordAutomaton(op: string, texts: string[], isForStream: boolean): StoredTensor {
    if (this.hotwords?.texts.length !== texts.length || this.hotwords.texts.some((text, i) => text !== texts[i])) {
      this.hotwords = { texts, automaton: this.compileHotwords(op, texts), isPersistent: false };
    }
    const { data } = this.hotwords.automaton;
    if (isForStream && !this.hotwords.isPersistent && data.length >= MIN_PERSISTENT_LENGTH) {
      const automaton = createPersistentTensor(op, 'int32', data.length);
      automaton.data.set(data as Int32Array);
      this.hotwords = { texts, automaton, isPersistent: true };
    }
    return this.hotwords.automaton;
  }

  /** A language model scores words in frame order, which for a right-to-left script is not the order of `text`. */
  validateLanguageModelOrder(op: string): void {
    const { reorders, vocabulary } = this.alphabet;
    this.isRightToLeft ??= reorders && 4 * vocabulary.filter(hasRightToLeftLetter).length > vocabulary.length;
    if (!this.isRightToLeft) return;
    const rule =
      'be false with a languageModel and a right-to-left vocabulary (train the model on text in visual order)';
    throw createRangeError(op, 'visualOrder', rule, true);
  }

  private compileHotwords(op: string, texts: readonly string[]): StoredTensor {
    const tokenizer = this.getTokenizer();
    const patterns = texts.map((text, index) => {
      const pattern = this.alphabet.reorderText(text);
      // The boundaries of the text match the spaces at either end.
      tokenizer.validateSubstring(op, `hotwords[${index}]`, trimLeadingSpaces(trimTrailingSpaces(pattern)));
      return pattern;
    });
    return runOne(op, ctcModule, [packStringTable(op, patterns)], (native) => native.ctcCompileHotwords());
  }
}
