import { createTypeError } from '../../core/errors.js';
import type { StoredTensor } from '../../runtime/call.js';

/** A back-off n-gram model from `parseArpa`. It is garbage collected like any object. */
export interface LanguageModel {
  /** The length of its longest n-grams. */
  readonly order: number;
  /** The number of n-grams of each order, from 1. */
  readonly ngramCounts: readonly number[];
  /**
   * The natural logarithm of a sentence's probability, from `<s>` through `</s>`. An unknown word counts as `<unk>`.
   *
   * @example
   * model.scoreWords(['good', 'morning']);
   */
  scoreWords(words: readonly string[]): number;
}

/** Separate from `parseArpa`, so that a decoder's bundle does not include the parser. */
const tensors = /* @__PURE__ */ new WeakMap<object, StoredTensor>();

export function registerLanguageModel(model: LanguageModel, tensor: StoredTensor): void {
  tensors.set(model, tensor);
}

export function getLanguageModelTensor(op: string, name: string, model: unknown): StoredTensor {
  const tensor = tensors.get(model as object);
  if (!tensor) throw createTypeError(op, name, 'a result of parseArpa', model);
  return tensor;
}
