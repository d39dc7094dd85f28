// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings } from './common.js';
import encodedBytes from './text_boxes.wasm';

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

export interface TextBoxOptions {
  threshold: number;
  boxThreshold: number;
  unclipRatio: number;
  transform: Transform | undefined;
}

export interface TextBoxesBindings extends CommonBindings {
  decodeTextBoxes(options: TextBoxOptions): number;
}

/** @internal */
export const textBoxesModule = /* @__PURE__ */ defineModule<TextBoxesBindings>(encodedBytes, (raw, heap) => ({
  decodeTextBoxes(options) {
    const { view } = heap;
    view.setFloat64(1024, options.threshold, true);
    view.setFloat64(1032, options.boxThreshold, true);
    view.setFloat64(1040, options.unclipRatio, true);
    view.setUint8(1096, options.transform === undefined ? 0 : 1);
    if (options.transform !== undefined) { view.setFloat64(1048, options.transform.x.scale, true); view.setFloat64(1056, options.transform.x.offset, true); view.setInt32(1064, options.transform.x.imageSize, true); view.setInt32(1068, options.transform.x.tensorSize, true); view.setFloat64(1072, options.transform.y.scale, true); view.setFloat64(1080, options.transform.y.offset, true); view.setInt32(1088, options.transform.y.imageSize, true); view.setInt32(1092, options.transform.y.tensorSize, true); }
    return raw.decodeTextBoxes(1024);
  },
}));
