const QUOTED_CHARACTERS = 40;

/** A received value with its type: `string "0"`, `null`, `Float32Array`. Runs none of the value's own code. */
export function describeValue(value: unknown): string {
  switch (typeof value) {
    case 'string':
      return `string ${quote(value)}`;
    case 'number':
    case 'bigint':
    case 'boolean':
      return `${typeof value} ${value}`;
    case 'object':
      if (value === null) return 'null';
      if (Array.isArray(value)) return 'array';
      return ArrayBuffer.isView(value) ? (value as Uint8Array)[Symbol.toStringTag] : 'object';
    default:
      return typeof value;
  }
}

export function quote(text: string): string {
  return JSON.stringify(text.length > QUOTED_CHARACTERS ? `${text.slice(0, QUOTED_CHARACTERS)}…` : text);
}

export function formatList(values: readonly unknown[]): string {
  return `[${values.join(', ')}]`;
}

/** For an argument of the wrong type: `op: name must be expected, received …`. */
export function createTypeError(op: string, name: string, expected: string, received: unknown): TypeError {
  return new TypeError(`${op}: ${name} must be ${expected}, received ${describeValue(received)}`);
}

/** For a bad value, rank, length or enum name: `op: name must rule, received …`. */
export function createRangeError(op: string, name: string, rule: string, received: unknown): RangeError {
  return new RangeError(`${op}: ${name} must ${rule}, received ${received}`);
}

export function createOutOfMemoryError(op: string, what: string, cause: unknown): RangeError {
  return new RangeError(`${op}: not enough memory for ${what}`, { cause });
}

/** What `allocate` returns, or a RangeError that names `op` where the engine cannot provide that much memory. */
export function allocateOrThrow<T>(op: string, what: string, allocate: () => T): T {
  try {
    return allocate();
  } catch (cause) {
    throw createOutOfMemoryError(op, what, cause);
  }
}
