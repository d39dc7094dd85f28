// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings, EnumCode } from './common.js';
import encodedBytes from './pooling_average.wasm';

export const AUTO_PAD_NAMES = ["NOTSET","SAME_UPPER","SAME_LOWER","VALID"] as const;
export type AutoPad = (typeof AUTO_PAD_NAMES)[number];

export const POOL_LAYOUT_NAMES = ["NCHW","NHWC"] as const;
export type PoolLayout = (typeof POOL_LAYOUT_NAMES)[number];

export interface PoolingAverageBindings extends CommonBindings {
  averagePool(autoPad: EnumCode<AutoPad>, ceilMode: boolean, layout: EnumCode<PoolLayout>, countIncludePad: boolean): number;
}

/** @internal */
export const poolingAverageModule = /* @__PURE__ */ defineModule<PoolingAverageBindings>(encodedBytes);
