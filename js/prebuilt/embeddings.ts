// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings } from './common.js';
import encodedBytes from './embeddings.wasm';

export interface EmbeddingsBindings extends CommonBindings {
  meanPool(): number;
  normalize(axis: number): number;
  packBits(): number;
}

/** @internal */
export const embeddingsModule = /* @__PURE__ */ defineModule<EmbeddingsBindings>(encodedBytes);
