export { type DecodeDetrOptions, decodeDetr } from './decode-detr.js';
export { type DecodeMediaPipeOptions, decodeMediaPipe, type MediaPipeDetections } from './decode-media-pipe.js';
export { type DecodeYoloOptions, decodeYolo, type YoloDetections } from './decode-yolo.js';
export { type NmsOptions, nms } from './nms.js';
export type { DecodedDType, Detections } from './types.js';
