// Runs on every platform, so it uses only the language's own built-ins.

function serializeValue(_key, value) {
  if (ArrayBuffer.isView(value)) return `${value[Symbol.toStringTag]} ${value.join(' ')}`;
  return typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value)) ? `${value}` : value;
}

/** Makes each call of the samples, and returns a line of text for each result. */
export function collectResults(library, samples) {
  return samples.map(({ name, args, create }) => {
    const path = name.split('.');
    const owner = create ? create() : path.slice(0, -1).reduce((object, key) => object[key], library);
    return `${name}: ${JSON.stringify(owner[path.at(-1)](...args()), serializeValue)}`;
  });
}
