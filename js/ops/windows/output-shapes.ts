import { parseShape } from '../../core/guards.js';
import { parseScalar } from '../../inputs/scalar.js';
import { PAD_MODE_NAMES, windowsShapesModule } from '../../prebuilt/windows_shapes.js';
import { runForShapes } from '../../runtime/run.js';
import {
  type PadOptions,
  parsePadOptions,
  parseSlidingWindowOptions,
  parseUnfoldOptions,
  type SlidingWindowOptions,
  type UnfoldOptions,
} from './options.js';

/** This family's part of `outputShape`. */
export const windowsShapes = {
  /** The shape of `slidingWindow`'s result. */
  slidingWindow(inputShape: readonly number[], options: SlidingWindowOptions): number[] {
    const op = 'outputShape.slidingWindow';
    const shape = parseShape(op, 'inputShape', inputShape);
    const { width, step, axis, padEnd } = parseSlidingWindowOptions(op, options);
    if (padEnd !== undefined && typeof padEnd !== 'string') parseScalar(op, 'padEnd', padEnd, 'float64');
    return runForShapes(op, windowsShapesModule, [shape], (native) =>
      native.slidingWindowShape(width, step, axis, padEnd !== undefined),
    )[0];
  },

  /** The shape of `unfold`'s result. */
  unfold(inputShape: readonly number[], options: UnfoldOptions): number[] {
    const op = 'outputShape.unfold';
    const shape = parseShape(op, 'inputShape', inputShape);
    const { width, step, axis } = parseUnfoldOptions(op, options);
    return runForShapes(op, windowsShapesModule, [shape], (native) => native.unfoldShape(width, step, axis))[0];
  },

  /** The shape of `pad`'s result. */
  pad(inputShape: readonly number[], options: PadOptions): number[] {
    const op = 'outputShape.pad';
    const shape = parseShape(op, 'inputShape', inputShape);
    const { pads, mode } = parsePadOptions(op, options, 'float64', PAD_MODE_NAMES);
    return runForShapes(op, windowsShapesModule, [shape, pads], (native) => native.padShape(mode))[0];
  },
};
