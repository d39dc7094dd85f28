import type { Heap } from './heap.js';
import type { Host } from './host.js';
import { createImports } from './imports.js';
import type { RawFunctions } from './module.js';

interface Exports {
  __indirect_function_table: WebAssembly.Table;
  _initialize(): void;
  emscripten_stack_get_current(): number;
  _emscripten_stack_restore(pointer: number): void;
}

/** A compiled module, instantiated on a heap. */
export interface Instance {
  functions: RawFunctions;
  /** Resets the stack pointer after an exception has unwound the C++ without running its epilogues. */
  resetStack(): void;
}

export function instantiateModule(compiled: WebAssembly.Module, heap: Heap, host: Host): Instance {
  const entries: [string, RawFunctions[string]][] = [];
  // Embind's calling convention: an invoker takes the function's table index, then its arguments.
  const registerFunction = (signature: number, ...details: number[]): void => {
    const [, , , invoker, target] = details;
    const [name] = heap.readAscii(signature).split('(');
    entries.push([name, exports.__indirect_function_table.get(invoker).bind(undefined, target)]);
  };
  const imports = createImports({ memory: heap.memory, _embind_register_function: registerFunction }, host.imports);
  const exports = new WebAssembly.Instance(compiled, imports).exports as unknown as Exports;
  exports._initialize();

  const stackTop = exports.emscripten_stack_get_current();
  return { functions: Object.fromEntries(entries), resetStack: () => exports._emscripten_stack_restore(stackTop) };
}
