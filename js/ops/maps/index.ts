export { type DecodeMasksOptions, decodeMasks } from './decode-masks.js';
export { type ResizeOptions, resize } from './resize.js';
export { type ResizeArgMaxOptions, resizeArgMax } from './resize-arg-max.js';
export type { ResizeSizeOptions } from './resize-params.js';
