// What the JavaScript beam searches share.
import { recompileFunction } from './javascript.js';

/** A node of a trie of class sequences, with the log-probabilities of its alignments by how they end. */
export interface BasePrefix {
  parent: BasePrefix | undefined;
  id: number;
  blank: number;
  token: number;
  sum: number;
  nextBlank: number;
  nextToken: number;
  visitedOffset: number;
}

function logAddExp(a: number, b: number): number {
  return a === -Infinity ? b : b === -Infinity ? a : Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b)));
}

/** Adds `prefix` to `next` on its first visit in the frame at `offset`. */
function visitPrefix<Prefix extends BasePrefix>(prefix: Prefix, offset: number, next: Prefix[]): Prefix {
  if (prefix.visitedOffset === offset) return prefix;
  prefix.visitedOffset = offset;
  prefix.nextBlank = prefix.nextToken = -Infinity;
  next.push(prefix);
  return prefix;
}

function getText(last: BasePrefix, vocabulary: string[]): string {
  let text = '';
  for (let prefix = last; prefix.parent; prefix = prefix.parent) text = vocabulary[prefix.id] + text;
  return text.trim();
}

/** Newly compiled copies, so that each search's type feedback is its own. */
export function createPrefixFunctions() {
  return {
    logAddExp: recompileFunction(logAddExp),
    visitPrefix: recompileFunction(visitPrefix),
    getText: recompileFunction(getText),
  };
}

export type PrefixFunctions = ReturnType<typeof createPrefixFunctions>;
