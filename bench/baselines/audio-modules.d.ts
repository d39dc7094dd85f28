// The Emscripten modules of @echogarden, which have no declarations.
interface EmscriptenHeap {
  HEAPF32: Float32Array<ArrayBuffer>;
  HEAPU32: Uint32Array;
  _malloc(bytes: number): number;
  _free(address: number): void;
}

declare module '@echogarden/pffft-wasm/simd' {
  export interface Pffft extends EmscriptenHeap {
    _pffft_new_setup(length: number, kind: number): number;
    _pffft_destroy_setup(setup: number): void;
    _pffft_aligned_malloc(bytes: number): number;
    _pffft_transform_ordered(setup: number, input: number, output: number, work: number, direction: number): void;
  }
  export default function instantiate(options: object): Promise<Pffft>;
}

declare module '@echogarden/speex-resampler-wasm/simd' {
  export interface Speex extends EmscriptenHeap {
    _speex_resampler_init(
      channelCount: number,
      inputRate: number,
      outputRate: number,
      quality: number,
      error: number,
    ): number;
    _speex_resampler_reset_mem(state: number): number;
    _speex_resampler_skip_zeros(state: number): number;
    _speex_resampler_process_float(
      state: number,
      channel: number,
      input: number,
      inputLength: number,
      output: number,
      outputLength: number,
    ): number;
  }
  export default function instantiate(options: object): Promise<Speex>;
}
