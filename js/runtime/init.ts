import { createTypeError } from '../core/errors.js';
import { parseOptions } from '../core/options.js';
import { compileModules, useCombinedModule } from './module.js';

/** The name of a custom section that tools/bundle.ts adds to this build's tensorlane.wasm, and to no other. */
declare const BUILD_SECTION: string;

/** Options of {@link init}. */
export interface InitOptions {
  /** A `WebAssembly.Module` of `tensorlane/tensorlane.wasm`, for environments that forbid compiling bytes. */
  module?: object | undefined; // Without the DOM's types, TypeScript has no `WebAssembly`.
}

/**
 * Compiles the WebAssembly of every imported op asynchronously. Optional: an op compiles its own on first use.
 * Needed only where the environment forbids compiling synchronously, or compiling bytes at all.
 */
export async function init(options?: InitOptions): Promise<void> {
  const { module } = parseOptions('init', options, ['module']);
  if (module === undefined) return compileModules();
  if (Object.prototype.toString.call(module) !== '[object WebAssembly.Module]') {
    throw createTypeError('init', 'module', 'a WebAssembly.Module', module);
  }
  // A sandbox may forbid compiling by replacing the global constructor.
  if ((module.constructor as typeof WebAssembly.Module).customSections(module, BUILD_SECTION).length === 0) {
    throw new TypeError(
      "init: module must be compiled from this version's tensorlane/tensorlane.wasm, received another",
    );
  }
  useCombinedModule(module);
}
