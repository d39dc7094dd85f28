// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings, DType, EnumCode } from './common.js';
import encodedBytes from './windows.wasm';

export const PAD_MODE_NAMES = ["constant","edge","reflect","wrap"] as const;
export type PadMode = (typeof PAD_MODE_NAMES)[number];

export const PAD_SIDE_NAMES = ["right","left"] as const;
export type PadSide = (typeof PAD_SIDE_NAMES)[number];

export interface WindowsBindings extends CommonBindings {
  slidingWindow(width: number, step: number, axis: number): number;
  planSlidingWindow(width: number, step: number, axis: number, padsEnd: boolean): number;
  unfold(width: number, step: number, axis: number): number;
  pad(mode: EnumCode<PadMode>): number;
  createPaddedBatch(length: number, side: EnumCode<PadSide>, dtype: EnumCode<DType>, maskDtype: EnumCode<DType>): number;
  transpose(): number;
}

/** @internal */
export const windowsModule = /* @__PURE__ */ defineModule<WindowsBindings>(encodedBytes);
