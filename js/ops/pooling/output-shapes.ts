import { parseShape } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import { poolingShapesModule } from '../../prebuilt/pooling_shapes.js';
import { runForShapes } from '../../runtime/run.js';
import type { AveragePoolOptions } from './average-pool.js';
import type { MaxPoolOptions } from './max-pool.js';
import { AVERAGE_POOL_OPTIONS, MAX_POOL_OPTIONS, parseFlag, parseGeometry, parseStorageOrder } from './options.js';

function computePoolShape(op: string, inputShape: unknown, options: Partial<MaxPoolOptions>): number[] {
  const { operands, autoPad, ceilMode, layout } = parseGeometry(op, parseShape(op, 'inputShape', inputShape), options);
  const storageOrder = parseStorageOrder(op, options.storageOrder);
  return runForShapes(op, poolingShapesModule, operands, (native) =>
    native.computePoolShape(autoPad, ceilMode, layout, storageOrder),
  )[0];
}

/** This family's part of `outputShape`. */
export const poolingShapes = {
  /**
   * The shape of `maxPool`'s result, and of both of `maxPoolWithIndices`'s.
   *
   * @example
   * outputShape.maxPool([1, 3, 7, 7], { kernelShape: [2, 2], strides: [2, 2], ceilMode: true }); // [1, 3, 4, 4]
   */
  maxPool(inputShape: readonly number[], options: MaxPoolOptions): number[] {
    const op = 'outputShape.maxPool';
    return computePoolShape(op, inputShape, parseOptions(op, options, MAX_POOL_OPTIONS));
  },

  /**
   * The shape of `averagePool`'s result.
   *
   * @example
   * outputShape.averagePool([1, 512, 7, 7], { kernelShape: [7, 7] }); // [1, 512, 1, 1]
   */
  averagePool(inputShape: readonly number[], options: AveragePoolOptions): number[] {
    const op = 'outputShape.averagePool';
    const parsedOptions = parseOptions(op, options, AVERAGE_POOL_OPTIONS);
    parseFlag(op, 'countIncludePad', parsedOptions.countIncludePad);
    return computePoolShape(op, inputShape, parsedOptions);
  },
};
