// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings } from './common.js';
import encodedBytes from './media_pipe.wasm';

export interface AxisTransform {
  scale: number;
  offset: number;
  imageSize: number;
  tensorSize: number;
}

export interface Transform {
  x: AxisTransform;
  y: AxisTransform;
}

export interface MediaPipeParams {
  transform: Transform;
  scoreThreshold: number;
  iouThreshold: number;
}

export interface MediaPipeBindings extends CommonBindings {
  decodeMediaPipe(params: MediaPipeParams): number;
}

/** @internal */
export const mediaPipeModule = /* @__PURE__ */ defineModule<MediaPipeBindings>(encodedBytes, (raw, heap) => ({
  decodeMediaPipe(params) {
    const { view } = heap;
    view.setFloat64(1024, params.transform.x.scale, true);
    view.setFloat64(1032, params.transform.x.offset, true);
    view.setInt32(1040, params.transform.x.imageSize, true);
    view.setInt32(1044, params.transform.x.tensorSize, true);
    view.setFloat64(1048, params.transform.y.scale, true);
    view.setFloat64(1056, params.transform.y.offset, true);
    view.setInt32(1064, params.transform.y.imageSize, true);
    view.setInt32(1068, params.transform.y.tensorSize, true);
    view.setFloat64(1072, params.scoreThreshold, true);
    view.setFloat64(1080, params.iouThreshold, true);
    return raw.decodeMediaPipe(1024);
  },
}));
