import { NUMERIC_DTYPES } from '../../core/dtype.js';
import { parseEnum, parseInt32 } from '../../core/guards.js';
import { parseOptions } from '../../core/options.js';
import type { OutOptions, Tensor, TensorLike } from '../../core/tensor.js';
import { type ImageLike, parseImage } from '../../inputs/image.js';
import { parseOut, parseTensor } from '../../inputs/parse-tensor.js';
import { WARP_BORDER_NAMES, WARP_FILTER_NAMES, WARP_MAPPING_NAMES, warpModule } from '../../prebuilt/warp.js';
import { run } from '../../runtime/run.js';
import { requireMatrixOrOther } from './exclusive-options.js';

/** Options of {@link warpImage}. Exactly one of `matrix` and `quad` is required. */
export interface WarpImageOptions extends OutOptions {
  /** `[2, 3]` or `[3, 3]`: the map from the image to the result. Requires `width` and `height`. */
  matrix?: TensorLike | undefined;
  /** `[4, 2]`: the image points that map to (0, 0), (width, 0), (width, height) and (0, height). */
  quad?: TensorLike | undefined;
  /** With `quad`, the default is the longer of its top and bottom edges, rounded down. */
  width?: number | undefined;
  /** With `quad`, the default is the longer of its left and right edges, rounded down. */
  height?: number | undefined;
  /** OpenCV's `INTER_LINEAR` (default) or `INTER_CUBIC`. */
  filter?: 'linear' | 'cubic' | undefined;
  /** Outside the image: `padValue` (default), or the nearest pixel. */
  border?: 'constant' | 'replicate' | undefined;
  /** From 0 to 255: the color channels of a `'constant'` border, which is opaque. Default 0. */
  padValue?: number | undefined;
}

/** The result of {@link warpImage}, which every op that takes an image accepts. */
export interface WarpedImage {
  /** Interleaved pixels in RGB order, with no padding between rows. With `out`, this is that array. */
  data: ReturnType<typeof Uint8ClampedArray.of>;
  width: number;
  height: number;
  /** The channel count of the input. */
  channels: number;
  /** `[3, 3]`: the map from the input to this image, whose last element is 1. `mapPoints` inverts it. */
  matrix: Tensor<'float64'>;
}

const OPTIONS = ['matrix', 'quad', 'width', 'height', 'filter', 'border', 'padValue', 'out'] as const;

/**
 * Resamples an image through an affine or perspective map, as OpenCV's `warpAffine` and `warpPerspective` do. It reads
 * only the part of the image that it samples.
 *
 * @example
 * const line = warpImage(page, { quad: [[20, 10], [300, 40], [297, 70], [17, 40]], border: 'replicate' });
 * const face = warpImage(photo, { matrix: estimateSimilarity(eyes, template), width: 112, height: 112 });
 */
export function warpImage(image: ImageLike, options: WarpImageOptions): WarpedImage {
  const op = 'warpImage';
  const { pixels, layout } = parseImage(op, 'image', image);
  const {
    matrix,
    quad,
    width,
    height,
    filter = 'linear',
    border = 'constant',
    padValue = 0,
    out,
  } = parseOptions(op, options, OPTIONS);
  const parsedMatrix = matrix === undefined ? undefined : parseTensor(op, 'matrix', matrix, NUMERIC_DTYPES);
  const parsedQuad = quad === undefined ? undefined : parseTensor(op, 'quad', quad, NUMERIC_DTYPES);
  requireMatrixOrOther(op, matrix, 'quad', quad);
  const nativeOptions = {
    mapping: parseEnum(op, 'mapping', parsedQuad ? 'quad' : 'matrix', WARP_MAPPING_NAMES),
    width: parsedQuad && width === undefined ? undefined : parseInt32(op, 'width', width),
    height: parsedQuad && height === undefined ? undefined : parseInt32(op, 'height', height),
    filter: parseEnum(op, 'filter', filter, WARP_FILTER_NAMES),
    border: parseEnum(op, 'border', border, WARP_BORDER_NAMES),
    padValue: parseInt32(op, 'padValue', padValue),
  };
  const results = run(
    op,
    warpModule,
    [pixels, parsedQuad ?? parsedMatrix],
    (native) => native.warpImage(layout, nativeOptions),
    parseOut(op, out),
  );
  const { data, shape } = results[0];
  const bytes = out === undefined ? new Uint8ClampedArray(data.buffer, data.byteOffset, data.length) : data;
  return {
    data: bytes as WarpedImage['data'],
    width: shape[1],
    height: shape[0],
    channels: shape[2],
    matrix: results[1] as Tensor<'float64'>,
  };
}
