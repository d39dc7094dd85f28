// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings } from './common.js';
import encodedBytes from './points.wasm';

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

export interface PointsBindings extends CommonBindings {
  estimateSimilarity(): number;
  mapPointsByTransform(transform: Transform, clip: boolean): number;
  mapPointsByMatrix(): number;
}

/** @internal */
export const pointsModule = /* @__PURE__ */ defineModule<PointsBindings>(encodedBytes, (raw, heap) => ({
  mapPointsByTransform(transform, clip) {
    const { view } = heap;
    view.setFloat64(1024, transform.x.scale, true);
    view.setFloat64(1032, transform.x.offset, true);
    view.setInt32(1040, transform.x.imageSize, true);
    view.setInt32(1044, transform.x.tensorSize, true);
    view.setFloat64(1048, transform.y.scale, true);
    view.setFloat64(1056, transform.y.offset, true);
    view.setInt32(1064, transform.y.imageSize, true);
    view.setInt32(1068, transform.y.tensorSize, true);
    return raw.mapPointsByTransform(1024, clip);
  },
}));
