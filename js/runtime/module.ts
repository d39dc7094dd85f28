import type { CommonBindings } from '../prebuilt/common.js';
import type { Heap } from './heap.js';

// The smallest module with a SIMD type: one function type that returns a v128.
const SIMD_PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123];

// ES2022 and SIMD set these, except for Chrome: before 115, its main thread instantiated only tiny modules synchronously.
const MINIMUM_VERSIONS = 'Chrome or Edge 115, Firefox 93, Safari 16.4, Node 26';

/** A module's functions as Embind exports them: structs are passed by address. */
export type RawFunctions = Record<string, (...args: unknown[]) => number>;

/** An embedded WebAssembly module, compiled on first use. js/prebuilt defines one per family or heavy op. */
export interface NativeModule<Bindings extends CommonBindings = CommonBindings> {
  /** Its index in each engine's instances. */
  readonly index: number;
  readonly encodedBytes: string;
  /** Replaces the functions that take structs. */
  readonly createWrappers: ((raw: RawFunctions, heap: Heap) => Partial<Bindings>) | undefined;
  compiled: WebAssembly.Module | undefined;
}

/** A bundler removes the unused calls of {@link defineModule}, so this lists the modules that the program imports. */
const modules: NativeModule[] = [];

export function defineModule<Bindings extends CommonBindings>(
  encodedBytes: string,
  createWrappers?: NativeModule<Bindings>['createWrappers'],
): NativeModule<Bindings> {
  const module = { index: modules.length, encodedBytes, createWrappers, compiled: undefined };
  modules.push(module);
  return module;
}

/** A module for the bindings that all have: a compiled one if there is any, else the smallest. */
export function getAnyModule(): NativeModule {
  return (
    modules.find((module) => module.compiled) ??
    modules.reduce((best, module) => (module.encodedBytes.length < best.encodedBytes.length ? module : best))
  );
}

/** The inverse of `encodeBytes` in tools/bundle.ts. */
function decodeBytes(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  let length = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    bytes[length++] = (code > 124 ? (code - 124) * 90 + text.charCodeAt(++i) : code) - 39;
  }
  return bytes.subarray(0, length);
}

/** Throws an error that names the minimum versions if WebAssembly SIMD is missing. */
export function requireSimd(): void {
  if (typeof WebAssembly === 'object' && WebAssembly.validate(Uint8Array.from(SIMD_PROBE))) return;
  throw new Error(`tensorlane: WebAssembly SIMD is missing. It needs ${MINIMUM_VERSIONS}, or later.`);
}

function createCompileError(remedy: string, cause: unknown): Error {
  return new Error(`tensorlane: this environment does not allow compiling WebAssembly. ${remedy}`, { cause });
}

export function getCompiledModule(module: NativeModule): WebAssembly.Module {
  try {
    module.compiled ??= new WebAssembly.Module(decodeBytes(module.encodedBytes));
    return module.compiled;
  } catch (cause) {
    const remedy = "Call `await init()` first, allow 'wasm-unsafe-eval', or call `await init({ module })`.";
    throw createCompileError(remedy, cause);
  }
}

/** Compiles every imported module asynchronously. */
export async function compileModules(): Promise<void> {
  requireSimd();
  try {
    await Promise.all(
      modules.map(async (module) => {
        module.compiled ??= await WebAssembly.compile(decodeBytes(module.encodedBytes));
      }),
    );
  } catch (cause) {
    throw createCompileError("Allow 'wasm-unsafe-eval', or call `await init({ module })`.", cause);
  }
}

/** Uses `combined`, which has the bindings of every module, for each module that is not compiled yet. */
export function useCombinedModule(combined: WebAssembly.Module): void {
  for (const module of modules) module.compiled ??= combined;
}
