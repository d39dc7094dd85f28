import { ctcShapes } from './ops/ctc/output-shapes.js';
import { poolingShapes } from './ops/pooling/output-shapes.js';
import { windowsShapes } from './ops/windows/output-shapes.js';

/**
 * The shape that an op would return, with the op's own validation and no data.
 *
 * @example
 * outputShape.maxPool([1, 3, 224, 224], { kernelShape: [2, 2], strides: [2, 2] }); // [1, 3, 112, 112]
 */
export const outputShape = /* @__PURE__ */ Object.assign({}, poolingShapes, windowsShapes, ctcShapes);
