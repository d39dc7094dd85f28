// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings, EnumCode } from './common.js';
import encodedBytes from './search.wasm';

export const SEARCH_METRIC_NAMES = ["cosine","dot","hamming"] as const;
export type SearchMetric = (typeof SEARCH_METRIC_NAMES)[number];

export interface SearchBindings extends CommonBindings {
  searchVectors(k: number, metric: EnumCode<SearchMetric>): number;
}

/** @internal */
export const searchModule = /* @__PURE__ */ defineModule<SearchBindings>(encodedBytes);
