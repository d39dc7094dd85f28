import { createTypeError, quote } from './errors.js';
import { isList, isListed } from './guards.js';

const NO_OPTIONS = {};

function computeEditDistance(a: string, b: string): number {
  let previousRow = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++) {
      row.push(Math.min(previousRow[j] + (a[i] === b[j] ? 0 : 1), previousRow[j + 1] + 1, row[j] + 1));
    }
    previousRow = row;
  }
  return previousRow[b.length];
}

/** The name that `key` is a misspelling, another casing, an abbreviation or an extension of, if there is one. */
function findSimilarName(key: string, names: readonly string[]): string | undefined {
  const received = key.slice(0, 64).toLowerCase().replaceAll('_', '');
  const distances = names.map((name) => {
    const known = name.toLowerCase();
    const [shorter, longer] = known.length < received.length ? [known, received] : [received, known];
    const distance = computeEditDistance(received, known);
    if (shorter.length >= 4 && longer.includes(shorter)) return distance / 64;
    return distance <= Math.min(shorter.length / 2, longer.length / 3 + 0.5) ? distance : Infinity;
  });
  const minDistance = Math.min(...distances);
  return minDistance < Infinity ? names[distances.indexOf(minDistance)] : undefined;
}

function createUnknownOptionError(op: string, owner: string, key: string, names: readonly string[]): TypeError {
  const similar = findSimilarName(key, names);
  const suggestion = similar ? `; did you mean ${similar}?` : '.';
  return new TypeError(`${op}: unknown option ${quote(key)} in ${owner}${suggestion} Known: ${names.join(', ')}`);
}

/**
 * The options object, once it is known to hold only `names`. Destructure it at once, so that each getter runs one
 * time and before any work starts.
 */
export function parseOptions<T extends object>(
  op: string,
  options: T | undefined,
  names: readonly (keyof T & string)[],
  owner = 'options',
): Partial<T> {
  if (options === undefined) return NO_OPTIONS;
  if (typeof options !== 'object' || options === null || isList(options))
    throw createTypeError(op, owner, 'an object', options);
  for (const key in options) {
    if (!isListed(names, key) && options[key] !== undefined) throw createUnknownOptionError(op, owner, key, names);
  }
  return options;
}
