// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings, EnumCode } from './common.js';
import encodedBytes from './pooling_shapes.wasm';

export const AUTO_PAD_NAMES = ["NOTSET","SAME_UPPER","SAME_LOWER","VALID"] as const;
export type AutoPad = (typeof AUTO_PAD_NAMES)[number];

export const POOL_LAYOUT_NAMES = ["NCHW","NHWC"] as const;
export type PoolLayout = (typeof POOL_LAYOUT_NAMES)[number];

export interface PoolingShapesBindings extends CommonBindings {
  computePoolShape(autoPad: EnumCode<AutoPad>, ceilMode: boolean, layout: EnumCode<PoolLayout>, storageOrder: number): number;
}

/** @internal */
export const poolingShapesModule = /* @__PURE__ */ defineModule<PoolingShapesBindings>(encodedBytes);
