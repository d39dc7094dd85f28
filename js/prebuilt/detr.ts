// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings, EnumCode } from './common.js';
import encodedBytes from './detr.wasm';

export const DETR_ACTIVATION_NAMES = ["softmax","sigmoid"] as const;
export type DetrActivation = (typeof DETR_ACTIVATION_NAMES)[number];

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

export interface DetrParams {
  transform: Transform;
  scoreThreshold: number;
  activation: EnumCode<DetrActivation>;
}

export interface DetrBindings extends CommonBindings {
  decodeDetr(params: DetrParams): number;
}

/** @internal */
export const detrModule = /* @__PURE__ */ defineModule<DetrBindings>(encodedBytes, (raw, heap) => ({
  decodeDetr(params) {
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
    view.setInt32(1080, params.activation, true);
    return raw.decodeDetr(1024);
  },
}));
