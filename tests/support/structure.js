// Walks over arguments and results.
export const isPlainObject = (value) =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;

/** A tensor that a typed array holds. */
export const isTensor = (value) => isPlainObject(value) && 'shape' in value && ArrayBuffer.isView(value.data);

function collect(value, predicate) {
  if (predicate(value)) return [value];
  return Array.isArray(value) || isPlainObject(value)
    ? Object.values(value).flatMap((member) => collect(member, predicate))
    : [];
}

export const findTensors = (value) => collect(value, isTensor);
export const findArrays = (value) => collect(value, ArrayBuffer.isView);

export function mapTensors(value, change) {
  if (isTensor(value)) return change(value);
  if (Array.isArray(value)) return value.map((member) => mapTensors(member, change));
  if (!isPlainObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, mapTensors(member, change)]));
}
