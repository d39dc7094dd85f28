// The reference implementation of the ops that only move elements.
import { full } from 'tensorlane';
import { runOnEveryMemoryKind } from './memory-kinds.js';
import { countElements } from './random.js';
import { expectTensor, getValues } from './values.js';

/** One dtype for each element size, which is all that these ops depend on. */
export const DTYPES_BY_SIZE = ['uint8', 'int16', 'float32', 'float64'];

/**
 * Asserts, on every kind of memory, that the result's element at each `index` is x's at flat offset
 * `getSourceOffset(index)`, or `padValue` if x has no such offset.
 */
export function expectGathered(op, x, options, shape, getSourceOffset, padValue = 0) {
  const source = getValues(x);
  const [constant] = getValues(full([1], padValue, { dtype: x.dtype }));
  const index = shape.map(() => 0);
  const values = Array.from({ length: countElements(shape) }, () => {
    const value = source[getSourceOffset(index)] ?? constant;
    for (let axis = shape.length - 1; axis >= 0 && ++index[axis] === shape[axis]; axis--) index[axis] = 0;
    return value;
  });
  const result = runOnEveryMemoryKind([x], (input, out) => op(input, { ...options, out }));
  expectTensor(result, x.dtype, shape, values);
}
