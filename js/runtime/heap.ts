import { getStorageArrayType, STORED_DTYPES, type TypedArray } from '../core/dtype.js';
import { MODULE_REGION_BYTES } from '../prebuilt/common.js';

const PAGE_BYTES = 65536;
export const MAX_HEAP_BYTES = 2 ** 31;

/**
 * A heap is the modules' static data and stacks, then its tensors, then scratch. Tensors avoid the start of a page:
 * malloc puts large arrays 16 bytes past one, and on AMD Zen 3 a copy that moves by so little is 14 times slower.
 */
export const TENSORS_START = MODULE_REGION_BYTES + 2048;

/** Thrown through the C++ when a call needs more scratch than its heap can provide. */
export const SCRATCH_EXHAUSTED = /* @__PURE__ */ Symbol();

/** A WebAssembly memory and its views. */
export class Heap {
  readonly memory: WebAssembly.Memory;
  readonly scratchStart: number;
  buffer!: ArrayBuffer;
  byteLength = 0;
  /** By dtype code. */
  views!: TypedArray[];
  words!: Int32Array;
  view!: DataView;
  /** By result index. */
  private cachedRanges: ({ dtypeCode: number; address: number; length: number; view: TypedArray } | undefined)[] = [];
  /** Called after growth has replaced `buffer`. */
  onGrow: (() => void) | undefined;

  /**
   * With `fixedScratchBytes`, the memory cannot grow, so views of its tensors never detach. Without, it grows as
   * scratch is needed.
   */
  constructor(tensorBytes: number, fixedScratchBytes?: number) {
    // Whole pages keep scratch at the same offset within a page as the tensors.
    this.scratchStart = TENSORS_START + Math.ceil(tensorBytes / PAGE_BYTES) * PAGE_BYTES;
    const initial = Math.ceil((this.scratchStart + (fixedScratchBytes ?? 2 ** 20)) / PAGE_BYTES);
    this.memory = new WebAssembly.Memory({
      initial,
      maximum: fixedScratchBytes ? initial : MAX_HEAP_BYTES / PAGE_BYTES,
    });
    this.createViews();
  }

  /** Extends scratch to at least the address `end`, and returns its new limit. */
  reserve(end: number): number {
    if (end >= MAX_HEAP_BYTES) throw SCRATCH_EXHAUSTED;
    if (end >= this.byteLength) {
      try {
        this.memory.grow(Math.ceil((end + 1 - this.byteLength) / PAGE_BYTES));
      } catch {
        throw SCRATCH_EXHAUSTED;
      }
      this.createViews();
      this.onGrow?.();
    }
    return this.byteLength - 1;
  }

  /** A view of `length` elements. Each result's last view is cached, because successive tiles and calls use the same range. */
  getRange(resultIndex: number, dtypeCode: number, address: number, length: number): TypedArray {
    const cached = this.cachedRanges[resultIndex];
    if (cached?.address === address && cached.length === length && cached.dtypeCode === dtypeCode) return cached.view;
    const view = new (getStorageArrayType(dtypeCode))(this.buffer, address, length);
    this.cachedRanges[resultIndex] = { dtypeCode, address, length, view };
    return view;
  }

  /** Reads a NUL-terminated string. */
  readAscii(address: number): string {
    const bytes = new Uint8Array(this.buffer, address);
    return String.fromCharCode(...bytes.subarray(0, bytes.indexOf(0)));
  }

  private createViews(): void {
    this.buffer = this.memory.buffer;
    this.byteLength = this.buffer.byteLength;
    this.cachedRanges = [];
    this.views = STORED_DTYPES.map((_, dtypeCode) => new (getStorageArrayType(dtypeCode))(this.buffer));
    this.words = new Int32Array(this.buffer);
    this.view = new DataView(this.buffer);
  }
}
