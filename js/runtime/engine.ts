import type { CommonBindings } from '../prebuilt/common.js';
import type { Call } from './call.js';
import { initializeCallFrame, writeCallFrame } from './call-frame.js';
import { type Heap, SCRATCH_EXHAUSTED } from './heap.js';
import { Host } from './host.js';
import { type Instance, instantiateModule } from './instance.js';
import { getCompiledModule, type NativeModule } from './module.js';
import { decodeNativeError } from './native-error.js';

/** Calls one binding of a module, and returns what it returns. */
export type Invoke<Bindings> = (native: Bindings) => number;

interface LoadedModule {
  instance: Instance;
  bindings: unknown;
}

function createReentrancyError(call: Call, running: Call): TypeError {
  return new TypeError(
    `${call.op}: reentrant call while ${running.op} is running; array getters must not call tensorlane`,
  );
}

/** A heap, and the modules that have run on it. */
export class Engine {
  private readonly host: Host;
  /** By `NativeModule.index`. */
  private readonly loadedModules: (LoadedModule | undefined)[] = [];
  /** After `init({ module })`, one instance serves several modules. */
  private readonly instances = new Map<WebAssembly.Module, Instance>();

  constructor(readonly heap: Heap) {
    this.host = new Host(heap);
    initializeCallFrame(heap);
  }

  /** Returns false if the heap cannot provide the call's scratch. Otherwise the call frame describes the results. */
  tryExecute<B extends CommonBindings>(call: Call, module: NativeModule<B>, invoke: Invoke<B>): boolean {
    const { host, heap } = this;
    if (host.call !== undefined) throw createReentrancyError(call, host.call);
    const loaded = this.loadedModules[module.index] ?? this.loadModule(module);
    let errorAddress: number;
    try {
      writeCallFrame(heap, call);
      host.call = call;
      errorAddress = invoke(loaded.bindings as B);
    } catch (error) {
      host.call = undefined;
      loaded.instance.resetStack();
      if (error === SCRATCH_EXHAUSTED) return false;
      throw error;
    }
    host.call = undefined;
    if (errorAddress !== 0) throw decodeNativeError(call.op, heap, errorAddress);
    return true;
  }

  private loadModule(module: NativeModule): LoadedModule {
    const compiled = getCompiledModule(module);
    const instance = this.instances.get(compiled) ?? instantiateModule(compiled, this.heap, this.host);
    this.instances.set(compiled, instance);
    const bindings = { ...instance.functions, ...module.createWrappers?.(instance.functions, this.heap) };
    const loaded = { instance, bindings };
    this.loadedModules[module.index] = loaded;
    return loaded;
  }
}
