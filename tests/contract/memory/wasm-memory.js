// For the scripts here, which each run in a process of their own and print one JSON value.
const memories = [];

WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
  construct(Memory, args) {
    memories.push(new Memory(...args));
    return memories.at(-1);
  },
});

/** The size of every WebAssembly memory created so far. */
export const getWasmBytes = () => memories.reduce((bytes, { buffer }) => bytes + buffer.byteLength, 0);
