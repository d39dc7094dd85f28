import * as library from 'tensorlane';
import { getWasmBytes } from './wasm-memory.js';

const [op, shape, options] = JSON.parse(process.argv[2]);
({ ...library })[op]({ data: new Float32Array(2 ** 28), shape }, options);
console.log(getWasmBytes());
