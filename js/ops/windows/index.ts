export type { PushOptions } from '../../inputs/stream-out.js';
export type { PadOptions, SlidingWindowOptions, UnfoldOptions, WindowOptions } from './options.js';
export { pad } from './pad.js';
export { type PadBatchOptions, type PaddedBatch, padBatch } from './pad-batch.js';
export { slidingWindow, type WindowDType } from './sliding-window.js';
export { type TransposeOptions, transpose } from './transpose.js';
export { unfold } from './unfold.js';
export { createWindowStream, type FlushOptions, type WindowStream } from './window-stream.js';
