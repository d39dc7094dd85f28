import { getLength } from '../../core/array-fields.js';
import type { Tensor, TensorLike } from '../../core/tensor.js';
import { getLeadingOut, type PushOptions } from '../../inputs/stream-out.js';
import type { Out } from '../../runtime/call.js';

/**
 * An audio op on a signal that arrives in chunks. For any chunking, the concatenated results equal the one-call op's.
 * A call that throws leaves the stream unchanged.
 */
export interface AudioStream {
  /** Adds mono float samples, and returns the outputs that they complete, which may be none. */
  push(samples: TensorLike, options?: PushOptions): Tensor<'float32'>;
  /** Ends the signal, returns the remaining outputs, and resets the stream. */
  flush(options?: PushOptions): Tensor<'float32'>;
}

/** @internal The result of a call that completes no output, which needs no call into WebAssembly. */
export function createEmptyResult(shape: number[], out: Out | undefined): Tensor<'float32'> {
  return { dtype: 'float32', shape, data: out?.array ?? new Float32Array(0) } as Tensor<'float32'>;
}

/**
 * @internal `getLeadingOut`, which reuses its views while a stream receives the same `out`. Chunks of one length give
 * results of two consecutive lengths, so such a stream creates no typed array per push.
 */
export class LeadingOutCache {
  private array: unknown;
  private readonly views: (Out | undefined)[] = [undefined, undefined];

  getLeadingOut(op: string, out: Out | undefined, shape: number[], length: number): Out | undefined {
    if (out === undefined) return undefined;
    const { views } = this;
    if (out.array !== this.array) views.fill(undefined);
    this.array = out.array;
    const slot = shape[0] & 1;
    const view = views[slot];
    if (view && getLength(view.data) === length && length < getLength(out.data)) return view;
    views[slot] = getLeadingOut(op, out, 'float32', shape);
    return views[slot];
  }
}
