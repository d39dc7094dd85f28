import { FLOAT_DTYPES } from '../../core/dtype.js';
import { parseNumber } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { Tensor, TensorLike } from '../../core/tensor.js';
import { parseTensor } from '../../inputs/parse-tensor.js';
import { type ImageTransform, parseTransform } from '../../inputs/transform.js';
import { textBoxesModule } from '../../prebuilt/text_boxes.js';
import { run } from '../../runtime/run.js';
import type { CoordinateDType } from './types.js';

/** Options of {@link decodeTextBoxes}. */
export interface DecodeTextBoxesOptions {
  /** A pixel is text if its probability exceeds this. Default 0.3. */
  threshold?: number | undefined;
  /** A box whose score is below this is dropped. Default 0.6. */
  boxThreshold?: number | undefined;
  /** Each side of a box moves outward by area · `unclipRatio` / perimeter. Default 1.5. */
  unclipRatio?: number | undefined;
  /** The `transform` of `imageToTensor`'s result, to get image coordinates in place of map coordinates. */
  transform?: ImageTransform | undefined;
}

/** The result of {@link decodeTextBoxes}, in reading order. */
export interface TextBoxes<D extends 'float32' | 'float64' = 'float32' | 'float64'> {
  /** `[K, 4, 2]`: the x and y of the top left, top right, bottom right and bottom left corners. */
  quads: Tensor<D>;
  /** `[K]`: the mean probability of each box before it grows. */
  scores: Tensor<D>;
}

const OPTIONS = ['threshold', 'boxThreshold', 'unclipRatio', 'transform'] as const;

/**
 * Finds the lines of text in the probability map of a DB text detector, `[1, 1, H, W]` or `[H, W]`, as PaddleOCR's
 * `DBPostProcess` does, and sorts them into reading order.
 *
 * @example
 * const { quads } = decodeTextBoxes(probabilities, { transform: x.transform });
 * const lines = toArray(quads).map((quad) => warpImage(image, { quad, filter: 'cubic', border: 'replicate' }));
 */
export function decodeTextBoxes<X extends TensorLike>(
  probabilities: X,
  options?: DecodeTextBoxesOptions,
): TextBoxes<CoordinateDType<X>> {
  const op = 'decodeTextBoxes';
  const input = parseTensor(op, 'probabilities', probabilities, FLOAT_DTYPES);
  const { threshold = 0.3, boxThreshold = 0.6, unclipRatio = 1.5, transform } = parseOptions(op, options, OPTIONS);
  const nativeOptions = {
    threshold: parseNumber(op, 'threshold', threshold),
    boxThreshold: parseNumber(op, 'boxThreshold', boxThreshold),
    unclipRatio: parseNumber(op, 'unclipRatio', unclipRatio),
    transform: transform === undefined ? undefined : parseTransform(op, transform),
  };
  const results = run(op, textBoxesModule, [input], (native) => native.decodeTextBoxes(nativeOptions));
  return { quads: results[0], scores: results[1] } as TextBoxes<CoordinateDType<X>>;
}
