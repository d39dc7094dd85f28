import { FLOAT_DTYPES, NUMERIC_DTYPES } from '../../core/dtype.js';
import { parseOptions } from '../../core/options.js';
import type { OutOptions, Tensor, TensorLike } from '../../core/tensor.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import { type ImageTransform, parseTransform } from '../../inputs/transform.js';
import { masksModule } from '../../prebuilt/masks.js';
import { runOne } from '../../runtime/run.js';

/** Options of {@link decodeMasks}. */
export interface DecodeMasksOptions extends OutOptions {
  /** `[K, 4]` as x1, y1, x2, y2 in image coordinates: the `boxes` of `decodeYolo` with the same `transform`. */
  boxes: TensorLike;
  /** The `transform` of `imageToTensor`'s result. */
  transform: ImageTransform;
}

const OPTIONS = ['boxes', 'transform', 'out'] as const;

/**
 * Decodes a YOLO segmentation model's prototypes `[1, M, h, w]` and coefficients `[K, M]` to binary instance masks,
 * `[K, imageHeight, imageWidth]`. A pixel is 1 where it is inside its box and the resized weighted sum is above 0.
 *
 * @example
 * const { boxes, extras } = decodeYolo(outputs.output0, { classCount: 80, transform: x.transform });
 * const masks = decodeMasks(outputs.output1, extras, { boxes, transform: x.transform });
 */
export function decodeMasks(
  prototypes: TensorLike,
  coefficients: TensorLike,
  options: DecodeMasksOptions,
): Tensor<'uint8'> {
  const op = 'decodeMasks';
  const prototypeTensor = parseTensor(op, 'prototypes', prototypes, FLOAT_DTYPES);
  const coefficientTensor = parseTensor(op, 'coefficients', coefficients, FLOAT_DTYPES);
  const { boxes, transform, out } = parseOptions(op, options, OPTIONS);
  const operands = [prototypeTensor, coefficientTensor, parseTensor(op, 'boxes', boxes, NUMERIC_DTYPES)];
  const parsedTransform = parseTransform(op, transform);
  return runOne(op, masksModule, operands, (native) => native.decodeMasks(parsedTransform), parseOut(op, out));
}
