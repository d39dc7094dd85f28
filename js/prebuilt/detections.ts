// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings, EnumCode } from './common.js';
import encodedBytes from './detections.wasm';

export const YOLO_FORMAT_NAMES = ["v8","v5","end2end"] as const;
export type YoloFormat = (typeof YOLO_FORMAT_NAMES)[number];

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

export interface NmsParams {
  iouThreshold: number;
  scoreThreshold: number | undefined;
  maxDetections: number;
}

export interface YoloParams {
  scoreThreshold: number;
  iouThreshold: number;
  transform: Transform | undefined;
  classCount: number | undefined;
  format: EnumCode<YoloFormat>;
  maxDetections: number;
  agnostic: boolean;
  normalized: boolean;
}

export interface DetectionsBindings extends CommonBindings {
  nms(params: NmsParams): number;
  decodeYolo(params: YoloParams): number;
}

/** @internal */
export const detectionsModule = /* @__PURE__ */ defineModule<DetectionsBindings>(encodedBytes, (raw, heap) => ({
  nms(params) {
    const { view } = heap;
    view.setFloat64(1024, params.iouThreshold, true);
    view.setUint8(1040, params.scoreThreshold === undefined ? 0 : 1);
    if (params.scoreThreshold !== undefined) { view.setFloat64(1032, params.scoreThreshold, true); }
    view.setInt32(1048, params.maxDetections, true);
    return raw.nms(1024);
  },
  decodeYolo(params) {
    const { view } = heap;
    view.setFloat64(1024, params.scoreThreshold, true);
    view.setFloat64(1032, params.iouThreshold, true);
    view.setUint8(1088, params.transform === undefined ? 0 : 1);
    if (params.transform !== undefined) { view.setFloat64(1040, params.transform.x.scale, true); view.setFloat64(1048, params.transform.x.offset, true); view.setInt32(1056, params.transform.x.imageSize, true); view.setInt32(1060, params.transform.x.tensorSize, true); view.setFloat64(1064, params.transform.y.scale, true); view.setFloat64(1072, params.transform.y.offset, true); view.setInt32(1080, params.transform.y.imageSize, true); view.setInt32(1084, params.transform.y.tensorSize, true); }
    view.setUint8(1100, params.classCount === undefined ? 0 : 1);
    if (params.classCount !== undefined) { view.setInt32(1096, params.classCount, true); }
    view.setInt32(1104, params.format, true);
    view.setInt32(1108, params.maxDetections, true);
    view.setUint8(1112, params.agnostic ? 1 : 0);
    view.setUint8(1113, params.normalized ? 1 : 0);
    return raw.decodeYolo(1024);
  },
}));
