import { parseShape } from '../../core/guards.js';
import { ctcShapesModule } from '../../prebuilt/ctc_shapes.js';
import { runForShapes } from '../../runtime/run.js';

/** This family's part of `outputShape`. */
export const ctcShapes = {
  /**
   * The shapes of `ctcGreedyDecode`'s results, from those of its `logits` and, if it has them, `sequenceLengths`.
   *
   * @example
   * outputShape.ctcGreedyDecode([4, 100, 5], [4]); // { classes: [4, 100], lengths: [4] }
   */
  ctcGreedyDecode(
    logitsShape: readonly number[],
    lengthsShape?: readonly number[],
  ): { classes: number[]; lengths: number[] } {
    const op = 'outputShape.ctcGreedyDecode';
    const shapes = [
      parseShape(op, 'logitsShape', logitsShape),
      lengthsShape === undefined ? undefined : parseShape(op, 'lengthsShape', lengthsShape),
    ];
    const [classes, lengths] = runForShapes(op, ctcShapesModule, shapes, (native) => native.ctcGreedyDecodeShapes());
    return { classes, lengths };
  },
};
