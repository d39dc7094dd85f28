// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings, DType, EnumCode } from './common.js';
import encodedBytes from './image.wasm';

export const IMAGE_TENSOR_LAYOUT_NAMES = ["NCHW","NHWC"] as const;
export type ImageTensorLayout = (typeof IMAGE_TENSOR_LAYOUT_NAMES)[number];

export const IMAGE_FIT_NAMES = ["stretch","contain","cover"] as const;
export type ImageFit = (typeof IMAGE_FIT_NAMES)[number];

export const IMAGE_POSITION_NAMES = ["center","start"] as const;
export type ImagePosition = (typeof IMAGE_POSITION_NAMES)[number];

export const IMAGE_CHANNELS_NAMES = ["rgb","bgr","gray"] as const;
export type ImageChannels = (typeof IMAGE_CHANNELS_NAMES)[number];

export const IMAGE_FILTER_NAMES = ["pillow-bilinear","pillow-bicubic","pillow-lanczos","pillow-nearest","opencv-linear"] as const;
export type ImageFilter = (typeof IMAGE_FILTER_NAMES)[number];

export interface ImageLayout {
  width: number;
  height: number;
  channelCount: number;
  strideBytes: number;
  isBgr: boolean;
  hasAlpha: boolean;
}

export interface ImageSize {
  width: number;
  height: number;
}

export interface CropBox {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface ImageGeometryOptions {
  crop: CropBox | undefined;
  width: number | undefined;
  height: number | undefined;
  fit: EnumCode<ImageFit>;
  position: EnumCode<ImagePosition>;
  shortestEdge: number | undefined;
  maxEdge: number | undefined;
  multipleOf: number | undefined;
  centerCrop: ImageSize | undefined;
  padTo: ImageSize | undefined;
}

export interface ProcessorGeometryOptions {
  resizedSize: ImageSize;
  resizeCropSize: ImageSize | undefined;
  cropSize: ImageSize | undefined;
  padSize: ImageSize | undefined;
  sizeDivisor: number;
}

export interface BackgroundColor {
  red: number;
  green: number;
  blue: number;
}

export interface ChannelValues {
  listLength: number | undefined;
  first: number;
  second: number;
  third: number;
}

export interface Quantization {
  scale: number;
  zeroPoint: number;
  dtype: EnumCode<DType>;
}

export interface PixelOptions {
  background: BackgroundColor | undefined;
  channels: EnumCode<ImageChannels>;
  filter: EnumCode<ImageFilter>;
  padValue: number;
  scale: number | undefined;
  mean: ChannelValues | undefined;
  std: ChannelValues | undefined;
  layout: EnumCode<ImageTensorLayout>;
  dtype: EnumCode<DType>;
  quantization: Quantization | undefined;
}

export interface ImageBindings extends CommonBindings {
  imageToTensor(layout: ImageLayout, geometry: ImageGeometryOptions, options: PixelOptions): number;
  processImage(layout: ImageLayout, geometry: ProcessorGeometryOptions, options: PixelOptions): number;
}

/** @internal */
export const imageModule = /* @__PURE__ */ defineModule<ImageBindings>(encodedBytes, (raw, heap) => ({
  imageToTensor(layout, geometry, options) {
    const { view } = heap;
    view.setInt32(1024, layout.width, true);
    view.setInt32(1028, layout.height, true);
    view.setInt32(1032, layout.channelCount, true);
    view.setInt32(1036, layout.strideBytes, true);
    view.setUint8(1040, layout.isBgr ? 1 : 0);
    view.setUint8(1041, layout.hasAlpha ? 1 : 0);
    view.setUint8(1080, geometry.crop === undefined ? 0 : 1);
    if (geometry.crop !== undefined) { view.setFloat64(1048, geometry.crop.x, true); view.setFloat64(1056, geometry.crop.y, true); view.setFloat64(1064, geometry.crop.width, true); view.setFloat64(1072, geometry.crop.height, true); }
    view.setUint8(1092, geometry.width === undefined ? 0 : 1);
    if (geometry.width !== undefined) { view.setInt32(1088, geometry.width, true); }
    view.setUint8(1100, geometry.height === undefined ? 0 : 1);
    if (geometry.height !== undefined) { view.setInt32(1096, geometry.height, true); }
    view.setInt32(1104, geometry.fit, true);
    view.setInt32(1108, geometry.position, true);
    view.setUint8(1116, geometry.shortestEdge === undefined ? 0 : 1);
    if (geometry.shortestEdge !== undefined) { view.setInt32(1112, geometry.shortestEdge, true); }
    view.setUint8(1124, geometry.maxEdge === undefined ? 0 : 1);
    if (geometry.maxEdge !== undefined) { view.setInt32(1120, geometry.maxEdge, true); }
    view.setUint8(1132, geometry.multipleOf === undefined ? 0 : 1);
    if (geometry.multipleOf !== undefined) { view.setInt32(1128, geometry.multipleOf, true); }
    view.setUint8(1144, geometry.centerCrop === undefined ? 0 : 1);
    if (geometry.centerCrop !== undefined) { view.setInt32(1136, geometry.centerCrop.width, true); view.setInt32(1140, geometry.centerCrop.height, true); }
    view.setUint8(1156, geometry.padTo === undefined ? 0 : 1);
    if (geometry.padTo !== undefined) { view.setInt32(1148, geometry.padTo.width, true); view.setInt32(1152, geometry.padTo.height, true); }
    view.setUint8(1172, options.background === undefined ? 0 : 1);
    if (options.background !== undefined) { view.setInt32(1160, options.background.red, true); view.setInt32(1164, options.background.green, true); view.setInt32(1168, options.background.blue, true); }
    view.setInt32(1176, options.channels, true);
    view.setInt32(1180, options.filter, true);
    view.setInt32(1184, options.padValue, true);
    view.setUint8(1200, options.scale === undefined ? 0 : 1);
    if (options.scale !== undefined) { view.setFloat64(1192, options.scale, true); }
    view.setUint8(1240, options.mean === undefined ? 0 : 1);
    if (options.mean !== undefined) { view.setUint8(1212, options.mean.listLength === undefined ? 0 : 1); if (options.mean.listLength !== undefined) { view.setInt32(1208, options.mean.listLength, true); } view.setFloat64(1216, options.mean.first, true); view.setFloat64(1224, options.mean.second, true); view.setFloat64(1232, options.mean.third, true); }
    view.setUint8(1280, options.std === undefined ? 0 : 1);
    if (options.std !== undefined) { view.setUint8(1252, options.std.listLength === undefined ? 0 : 1); if (options.std.listLength !== undefined) { view.setInt32(1248, options.std.listLength, true); } view.setFloat64(1256, options.std.first, true); view.setFloat64(1264, options.std.second, true); view.setFloat64(1272, options.std.third, true); }
    view.setInt32(1288, options.layout, true);
    view.setInt32(1292, options.dtype, true);
    view.setUint8(1312, options.quantization === undefined ? 0 : 1);
    if (options.quantization !== undefined) { view.setFloat64(1296, options.quantization.scale, true); view.setInt32(1304, options.quantization.zeroPoint, true); view.setInt32(1308, options.quantization.dtype, true); }
    return raw.imageToTensor(1024, 1048, 1160);
  },
  processImage(layout, geometry, options) {
    const { view } = heap;
    view.setInt32(1024, layout.width, true);
    view.setInt32(1028, layout.height, true);
    view.setInt32(1032, layout.channelCount, true);
    view.setInt32(1036, layout.strideBytes, true);
    view.setUint8(1040, layout.isBgr ? 1 : 0);
    view.setUint8(1041, layout.hasAlpha ? 1 : 0);
    view.setInt32(1048, geometry.resizedSize.width, true);
    view.setInt32(1052, geometry.resizedSize.height, true);
    view.setUint8(1064, geometry.resizeCropSize === undefined ? 0 : 1);
    if (geometry.resizeCropSize !== undefined) { view.setInt32(1056, geometry.resizeCropSize.width, true); view.setInt32(1060, geometry.resizeCropSize.height, true); }
    view.setUint8(1076, geometry.cropSize === undefined ? 0 : 1);
    if (geometry.cropSize !== undefined) { view.setInt32(1068, geometry.cropSize.width, true); view.setInt32(1072, geometry.cropSize.height, true); }
    view.setUint8(1088, geometry.padSize === undefined ? 0 : 1);
    if (geometry.padSize !== undefined) { view.setInt32(1080, geometry.padSize.width, true); view.setInt32(1084, geometry.padSize.height, true); }
    view.setInt32(1092, geometry.sizeDivisor, true);
    view.setUint8(1108, options.background === undefined ? 0 : 1);
    if (options.background !== undefined) { view.setInt32(1096, options.background.red, true); view.setInt32(1100, options.background.green, true); view.setInt32(1104, options.background.blue, true); }
    view.setInt32(1112, options.channels, true);
    view.setInt32(1116, options.filter, true);
    view.setInt32(1120, options.padValue, true);
    view.setUint8(1136, options.scale === undefined ? 0 : 1);
    if (options.scale !== undefined) { view.setFloat64(1128, options.scale, true); }
    view.setUint8(1176, options.mean === undefined ? 0 : 1);
    if (options.mean !== undefined) { view.setUint8(1148, options.mean.listLength === undefined ? 0 : 1); if (options.mean.listLength !== undefined) { view.setInt32(1144, options.mean.listLength, true); } view.setFloat64(1152, options.mean.first, true); view.setFloat64(1160, options.mean.second, true); view.setFloat64(1168, options.mean.third, true); }
    view.setUint8(1216, options.std === undefined ? 0 : 1);
    if (options.std !== undefined) { view.setUint8(1188, options.std.listLength === undefined ? 0 : 1); if (options.std.listLength !== undefined) { view.setInt32(1184, options.std.listLength, true); } view.setFloat64(1192, options.std.first, true); view.setFloat64(1200, options.std.second, true); view.setFloat64(1208, options.std.third, true); }
    view.setInt32(1224, options.layout, true);
    view.setInt32(1228, options.dtype, true);
    view.setUint8(1248, options.quantization === undefined ? 0 : 1);
    if (options.quantization !== undefined) { view.setFloat64(1232, options.quantization.scale, true); view.setInt32(1240, options.quantization.zeroPoint, true); view.setInt32(1244, options.quantization.dtype, true); }
    return raw.processImage(1024, 1048, 1096);
  },
}));
