import { NUMERIC_DTYPES } from '../../core/dtype.js';
import { parseOptions } from '../../core/options.js';
import type { OutOptions, Tensor, TensorLike } from '../../core/tensor.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import { embeddingsModule } from '../../prebuilt/embeddings.js';
import { runOne } from '../../runtime/run.js';

const OPTIONS = ['out'] as const;

/**
 * Binary quantization: packs x > 0 along the last axis into bytes, most significant bit first, as `numpy.packbits`.
 *
 * @example
 * packBits([0.5, -1, 0, 2]).data; // Uint8Array [0b10010000]
 */
export function packBits(x: TensorLike, options?: OutOptions): Tensor<'uint8'> {
  const op = 'packBits';
  const input = parseTensor(op, 'x', x, NUMERIC_DTYPES);
  const { out } = parseOptions(op, options, OPTIONS);
  return runOne(op, embeddingsModule, [input], (native) => native.packBits(), parseOut(op, out));
}
