// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings, EnumCode } from './common.js';
import encodedBytes from './warp.wasm';

export const WARP_MAPPING_NAMES = ["matrix","quad"] as const;
export type WarpMapping = (typeof WARP_MAPPING_NAMES)[number];

export const WARP_FILTER_NAMES = ["linear","cubic"] as const;
export type WarpFilter = (typeof WARP_FILTER_NAMES)[number];

export const WARP_BORDER_NAMES = ["constant","replicate"] as const;
export type WarpBorder = (typeof WARP_BORDER_NAMES)[number];

export interface ImageLayout {
  width: number;
  height: number;
  channelCount: number;
  strideBytes: number;
  isBgr: boolean;
  hasAlpha: boolean;
}

export interface WarpOptions {
  mapping: EnumCode<WarpMapping>;
  width: number | undefined;
  height: number | undefined;
  filter: EnumCode<WarpFilter>;
  border: EnumCode<WarpBorder>;
  padValue: number;
}

export interface WarpBindings extends CommonBindings {
  warpImage(layout: ImageLayout, options: WarpOptions): number;
}

/** @internal */
export const warpModule = /* @__PURE__ */ defineModule<WarpBindings>(encodedBytes, (raw, heap) => ({
  warpImage(layout, options) {
    const { view } = heap;
    view.setInt32(1024, layout.width, true);
    view.setInt32(1028, layout.height, true);
    view.setInt32(1032, layout.channelCount, true);
    view.setInt32(1036, layout.strideBytes, true);
    view.setUint8(1040, layout.isBgr ? 1 : 0);
    view.setUint8(1041, layout.hasAlpha ? 1 : 0);
    view.setInt32(1048, options.mapping, true);
    view.setUint8(1056, options.width === undefined ? 0 : 1);
    if (options.width !== undefined) { view.setInt32(1052, options.width, true); }
    view.setUint8(1064, options.height === undefined ? 0 : 1);
    if (options.height !== undefined) { view.setInt32(1060, options.height, true); }
    view.setInt32(1068, options.filter, true);
    view.setInt32(1072, options.border, true);
    view.setInt32(1076, options.padValue, true);
    return raw.warpImage(1024, 1048);
  },
}));
