// Many calls of every export in one synchronous loop, so that no finalizer ever runs.
import { SAMPLES } from '../../support/samples.js';
import { getWasmBytes } from './wasm-memory.js';

const ROUND_COUNT = 500;
const EMPTY_TENSOR = { data: new Float32Array(0), shape: [0] };
// These allocate a WebAssembly memory, whose collection has a test of its own.
const ALLOCATES_MEMORY = /^(createWorkspace|parseArpa)/;

function measureUsage() {
  // The second collection waits for the first one's buffers to be freed.
  gc();
  gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return { wasm: getWasmBytes(), javascript: heapUsed + arrayBuffers };
}

const samples = SAMPLES.filter(({ name }) => !ALLOCATES_MEMORY.test(name)).map(({ call, args }) => {
  const validArgs = args();
  return { call, validArgs, emptyArgs: [EMPTY_TENSOR, ...validArgs.slice(1)] };
});

let early;
let errorCount = 0;
for (let round = 0; round < ROUND_COUNT; round++) {
  for (const { call, validArgs, emptyArgs } of samples) {
    for (let i = 0; i < 3; i++) call(validArgs);
    try {
      call(emptyArgs);
    } catch (error) {
      // Anything but a validation error, such as a WebAssembly trap, fails the test.
      const isValidationError = error instanceof TypeError || error instanceof RangeError;
      if (!isValidationError || !/^[\w.]+: /.test(error.message)) throw error;
      errorCount++;
    }
  }
  if (round === ROUND_COUNT / 5) early = measureUsage();
}
console.log(JSON.stringify({ early, late: measureUsage(), errorCount }));
