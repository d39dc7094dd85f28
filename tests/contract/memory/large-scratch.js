// Repeats a call whose scratch exceeds what the library retains, and prints the size after the first and the last.
import { topK } from 'tensorlane';
import { getWasmBytes } from './wasm-memory.js';

const x = new Float64Array(6e6).map((_, index) => index);
const sizes = Array.from({ length: 3 }, () => topK(x, { k: x.length }) && getWasmBytes());
console.log(JSON.stringify({ first: sizes[0], last: sizes.at(-1) }));
