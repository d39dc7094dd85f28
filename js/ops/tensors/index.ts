export { type CastOptions, cast } from './cast.js';
export { type ConcatOptions, concat } from './concat.js';
export { type FullOptions, fill, full } from './fill.js';
export { type SliceOptions, slice } from './slice.js';
export { type TensorOptions, tensor } from './tensor.js';
export { type Nested, type NestedValues, toArray, type ValueOf } from './to-array.js';
