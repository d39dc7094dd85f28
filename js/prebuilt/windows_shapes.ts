// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings, EnumCode } from './common.js';
import encodedBytes from './windows_shapes.wasm';

export const PAD_MODE_NAMES = ["constant","edge","reflect","wrap"] as const;
export type PadMode = (typeof PAD_MODE_NAMES)[number];

export interface WindowsShapesBindings extends CommonBindings {
  slidingWindowShape(width: number, step: number, axis: number, padsEnd: boolean): number;
  unfoldShape(width: number, step: number, axis: number): number;
  padShape(mode: EnumCode<PadMode>): number;
}

/** @internal */
export const windowsShapesModule = /* @__PURE__ */ defineModule<WindowsShapesBindings>(encodedBytes);
