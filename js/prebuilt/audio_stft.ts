// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings, EnumCode } from './common.js';
import encodedBytes from './audio_stft.wasm';

export const CENTER_PAD_MODE_NAMES = ["constant","reflect"] as const;
export type CenterPadMode = (typeof CENTER_PAD_MODE_NAMES)[number];

export interface StftParams {
  nFft: number;
  hopLength: number;
  padMode: EnumCode<CenterPadMode>;
  center: boolean;
}

export interface IstftParams {
  nFft: number;
  hopLength: number;
  length: number | undefined;
  center: boolean;
}

export interface AudioStftBindings extends CommonBindings {
  stft(params: StftParams): number;
  istft(params: IstftParams): number;
}

/** @internal */
export const audioStftModule = /* @__PURE__ */ defineModule<AudioStftBindings>(encodedBytes, (raw, heap) => ({
  stft(params) {
    const { view } = heap;
    view.setInt32(1024, params.nFft, true);
    view.setInt32(1028, params.hopLength, true);
    view.setInt32(1032, params.padMode, true);
    view.setUint8(1036, params.center ? 1 : 0);
    return raw.stft(1024);
  },
  istft(params) {
    const { view } = heap;
    view.setInt32(1024, params.nFft, true);
    view.setInt32(1028, params.hopLength, true);
    view.setUint8(1036, params.length === undefined ? 0 : 1);
    if (params.length !== undefined) { view.setInt32(1032, params.length, true); }
    view.setUint8(1040, params.center ? 1 : 0);
    return raw.istft(1024);
  },
}));
