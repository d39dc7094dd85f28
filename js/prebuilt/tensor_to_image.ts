// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings, EnumCode } from './common.js';
import encodedBytes from './tensor_to_image.wasm';

export const IMAGE_TENSOR_LAYOUT_NAMES = ["NCHW","NHWC"] as const;
export type ImageTensorLayout = (typeof IMAGE_TENSOR_LAYOUT_NAMES)[number];

export const CHANNEL_ORDER_NAMES = ["rgb","bgr"] as const;
export type ChannelOrder = (typeof CHANNEL_ORDER_NAMES)[number];

export interface ImageLayout {
  width: number;
  height: number;
  channelCount: number;
  strideBytes: number;
  isBgr: boolean;
  hasAlpha: boolean;
}

export interface ValueRange {
  low: number;
  high: number;
}

export interface NativeTensorToImageOptions {
  range: ValueRange | undefined;
  isMinMax: boolean;
  layout: EnumCode<ImageTensorLayout>;
  channels: EnumCode<ChannelOrder>;
  alphaOf: ImageLayout | undefined;
}

export interface TensorToImageBindings extends CommonBindings {
  tensorToImage(options: NativeTensorToImageOptions): number;
}

/** @internal */
export const tensorToImageModule = /* @__PURE__ */ defineModule<TensorToImageBindings>(encodedBytes, (raw, heap) => ({
  tensorToImage(options) {
    const { view } = heap;
    view.setUint8(1040, options.range === undefined ? 0 : 1);
    if (options.range !== undefined) { view.setFloat64(1024, options.range.low, true); view.setFloat64(1032, options.range.high, true); }
    view.setUint8(1048, options.isMinMax ? 1 : 0);
    view.setInt32(1052, options.layout, true);
    view.setInt32(1056, options.channels, true);
    view.setUint8(1080, options.alphaOf === undefined ? 0 : 1);
    if (options.alphaOf !== undefined) { view.setInt32(1060, options.alphaOf.width, true); view.setInt32(1064, options.alphaOf.height, true); view.setInt32(1068, options.alphaOf.channelCount, true); view.setInt32(1072, options.alphaOf.strideBytes, true); view.setUint8(1076, options.alphaOf.isBgr ? 1 : 0); view.setUint8(1077, options.alphaOf.hasAlpha ? 1 : 0); }
    return raw.tensorToImage(1024);
  },
}));
