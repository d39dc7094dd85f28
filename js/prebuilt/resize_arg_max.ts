// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings } from './common.js';
import encodedBytes from './resize_arg_max.wasm';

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

export interface ResizeParams {
  transform: Transform | undefined;
  width: number;
  height: number;
  alignCorners: boolean;
}

export interface ResizeArgMaxBindings extends CommonBindings {
  resizeArgMax(params: ResizeParams): number;
}

/** @internal */
export const resizeArgMaxModule = /* @__PURE__ */ defineModule<ResizeArgMaxBindings>(encodedBytes, (raw, heap) => ({
  resizeArgMax(params) {
    const { view } = heap;
    view.setUint8(1072, params.transform === undefined ? 0 : 1);
    if (params.transform !== undefined) { view.setFloat64(1024, params.transform.x.scale, true); view.setFloat64(1032, params.transform.x.offset, true); view.setInt32(1040, params.transform.x.imageSize, true); view.setInt32(1044, params.transform.x.tensorSize, true); view.setFloat64(1048, params.transform.y.scale, true); view.setFloat64(1056, params.transform.y.offset, true); view.setInt32(1064, params.transform.y.imageSize, true); view.setInt32(1068, params.transform.y.tensorSize, true); }
    view.setInt32(1080, params.width, true);
    view.setInt32(1084, params.height, true);
    view.setUint8(1088, params.alignCorners ? 1 : 0);
    return raw.resizeArgMax(1024);
  },
}));
