import { createRangeError, formatList } from '../../core/errors.js';
import { parseInt32 } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { OutOptions, Tensor, TensorLike } from '../../core/tensor.js';
import { getArrayDType } from '../../core/typed-array.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import { audioPcmModule } from '../../prebuilt/audio_pcm.js';
import type { StoredTensor } from '../../runtime/call.js';
import { runOne } from '../../runtime/run.js';

/** Options of {@link pcmToMono}. */
export interface PcmToMonoOptions extends OutOptions {
  /** The number of interleaved channels in 1-D `pcm`. Default 1. */
  channelCount?: number | undefined;
}

const OPTIONS = ['channelCount', 'out'] as const;
const PCM_DTYPES = ['float32', 'int16', 'uint8', 'int32', 'float64', 'float16'] as const;

function parseChannels(op: string, arrays: readonly unknown[]): StoredTensor[] {
  const channels: StoredTensor[] = [];
  for (let index = 0; index < arrays.length; index++) {
    const name = `pcm[${index}]`;
    const channel = parseTensor(op, name, arrays[index], PCM_DTYPES);
    channels.push(channel);
    const { dtype, shape } = channels[0];
    if (channel.dtype !== dtype) {
      throw new TypeError(`${op}: ${name} must have the dtype of pcm[0], ${dtype}, received ${channel.dtype}`);
    }
    if (channel.shape.length !== 1 || channel.shape[0] !== shape[0]) {
      throw createRangeError(op, name, `have the shape of pcm[0], ${formatList(shape)}`, formatList(channel.shape));
    }
  }
  return channels;
}

/**
 * Converts PCM to mono float32 samples: the mean of the channels. `pcm` is 1-D and interleaved, `[channels, L]`, or an
 * array of one typed array per channel. uint8 becomes (v − 128)/128, int16 v/2¹⁵ and int32 v/2³¹.
 *
 * @example
 * pcmToMono(new Int16Array([16384, 0, -32768, -32768]), { channelCount: 2 }).data; // Float32Array [0.25, -1]
 */
export function pcmToMono(pcm: TensorLike, options?: PcmToMonoOptions): Tensor<'float32'> {
  const op = 'pcmToMono';
  const isChannelArray = Array.isArray(pcm) && getArrayDType(pcm[0]) !== undefined;
  const operands = isChannelArray ? parseChannels(op, pcm) : [parseTensor(op, 'pcm', pcm, PCM_DTYPES)];
  const { channelCount, out } = parseOptions(op, options, OPTIONS);
  const params = {
    channelCount: channelCount === undefined ? undefined : parseInt32(op, 'channelCount', channelCount),
  };
  if (isChannelArray && channelCount !== undefined && channelCount !== operands.length) {
    const rule = `be absent or equal to the number of channels in pcm, ${operands.length}`;
    throw createRangeError(op, 'channelCount', rule, channelCount);
  }
  return runOne(
    op,
    audioPcmModule,
    operands,
    (native) => (isChannelArray ? native.pcmChannelsToMono(operands.length) : native.pcmToMono(params)),
    parseOut(op, out),
  );
}
