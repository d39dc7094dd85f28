import { NUMERIC_DTYPES } from '../../core/dtype.js';
import { createRangeError, createTypeError, quote } from '../../core/errors.js';
import { isList, parseEnum, parseNumber } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { OutOptions, TensorLike } from '../../core/tensor.js';
import { type ImageLike, parseImage } from '../../inputs/image.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import {
  CHANNEL_ORDER_NAMES,
  IMAGE_TENSOR_LAYOUT_NAMES,
  tensorToImageModule,
  type ValueRange,
} from '../../prebuilt/tensor_to_image.js';
import { run } from '../../runtime/run.js';

/** Options of {@link tensorToImage}. */
export interface TensorToImageOptions extends OutOptions {
  /**
   * `[low, high]`, the values that become levels 0 and 255, or `'minmax'` for the range of x's finite values.
   * Default `[0, 1]` for floats and `[0, 255]` for integers.
   */
  range?: ArrayLike<number> | 'minmax' | undefined;
  /** Whether x's channel axis precedes or follows its rows and columns. Default `'NCHW'`. */
  layout?: 'NCHW' | 'NHWC' | undefined;
  /** The order of x's three channels. Default `'rgb'`. */
  channels?: 'rgb' | 'bgr' | undefined;
  /** For one channel: uint8 `[P, 3]` or `[P, 4]` colors, indexed by the level. */
  palette?: TensorLike | undefined;
  /** For one channel: an image of the same size, whose alpha the level replaces. */
  alphaOf?: ImageLike | undefined;
}

/** The result of {@link tensorToImage}: the arguments of `new ImageData`. */
export interface RgbaImage {
  /** RGBA pixels. With `out`, this is that array. */
  data: ReturnType<typeof Uint8ClampedArray.of>;
  width: number;
  height: number;
}

const OPTIONS = ['range', 'layout', 'channels', 'palette', 'alphaOf', 'out'] as const;
const PALETTE_DTYPES = ['uint8'] as const;

function parseRange(op: string, value: unknown): ValueRange | undefined {
  if (value === undefined || value === 'minmax') return undefined;
  if (typeof value === 'string') throw createRangeError(op, 'range', 'be [low, high] or "minmax"', quote(value));
  if (!isList(value)) throw createTypeError(op, 'range', 'an array [low, high] or "minmax"', value);
  if (value.length !== 2) throw createRangeError(op, 'range', 'be [low, high]', `${value.length} entries`);
  return { low: parseNumber(op, 'range[0]', value[0]), high: parseNumber(op, 'range[1]', value[1]) };
}

/**
 * Converts a tensor with 1 or 3 channels to RGBA pixels: a generated image, a depth map, a class map through `palette`,
 * or a matte through `alphaOf`.
 *
 * @example
 * const { data, width, height } = tensorToImage(depth, { range: 'minmax' });
 * context.putImageData(new ImageData(data, width, height), 0, 0);
 */
export function tensorToImage(x: TensorLike, options?: TensorToImageOptions): RgbaImage {
  const op = 'tensorToImage';
  const input = parseTensor(op, 'x', x, NUMERIC_DTYPES);
  const { range, layout = 'NCHW', channels = 'rgb', palette, alphaOf, out } = parseOptions(op, options, OPTIONS);
  // Nested arrays parse as float64. The C++ checks that they hold bytes.
  const paletteDTypes = Array.isArray(palette) ? NUMERIC_DTYPES : PALETTE_DTYPES;
  const colors = palette === undefined ? undefined : parseTensor(op, 'palette', palette, paletteDTypes);
  const image = alphaOf === undefined ? undefined : parseImage(op, 'alphaOf', alphaOf);
  const parsed = {
    range: parseRange(op, range),
    isMinMax: range === 'minmax',
    layout: parseEnum(op, 'layout', layout, IMAGE_TENSOR_LAYOUT_NAMES),
    channels: parseEnum(op, 'channels', channels, CHANNEL_ORDER_NAMES),
    alphaOf: image?.layout,
  };
  const { data, shape } = run(
    op,
    tensorToImageModule,
    [input, colors, image?.pixels],
    (native) => native.tensorToImage(parsed),
    parseOut(op, out),
  )[0];
  const pixels = out === undefined ? new Uint8ClampedArray(data.buffer, data.byteOffset, data.length) : data;
  return { data: pixels as RgbaImage['data'], width: shape[1], height: shape[0] };
}
