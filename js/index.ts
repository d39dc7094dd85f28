export type { DataTypes, DType, FloatDType, NumericDType, StoredDType, TypedArray } from './core/dtype.js';
export type {
  AnyTypedArray,
  DTypeOf,
  NestedArray,
  OutOptions,
  Scalar,
  Tensor,
  TensorFields,
  TensorLike,
  TensorObject,
} from './core/tensor.js';
export type { ImageTransform, PointTransform } from './inputs/transform.js';
export * from './ops/audio/index.js';
export * from './ops/ctc/index.js';
export * from './ops/detections/index.js';
export * from './ops/embeddings/index.js';
export * from './ops/geometry/index.js';
export * from './ops/image/index.js';
export * from './ops/maps/index.js';
export * from './ops/pooling/index.js';
export * from './ops/quantization/index.js';
export * from './ops/scores/index.js';
export * from './ops/tensors/index.js';
export * from './ops/windows/index.js';
export { outputShape } from './output-shape.js';
export { type InitOptions, init } from './runtime/init.js';
export { createWorkspace, type Workspace, type WorkspaceOptions } from './runtime/workspace.js';
