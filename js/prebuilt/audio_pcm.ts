// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings } from './common.js';
import encodedBytes from './audio_pcm.wasm';

export interface PcmParams {
  channelCount: number | undefined;
}

export interface AudioPcmBindings extends CommonBindings {
  pcmToMono(params: PcmParams): number;
  pcmChannelsToMono(channelCount: number): number;
}

/** @internal */
export const audioPcmModule = /* @__PURE__ */ defineModule<AudioPcmBindings>(encodedBytes, (raw, heap) => ({
  pcmToMono(params) {
    const { view } = heap;
    view.setUint8(1028, params.channelCount === undefined ? 0 : 1);
    if (params.channelCount !== undefined) { view.setInt32(1024, params.channelCount, true); }
    return raw.pcmToMono(1024);
  },
}));
