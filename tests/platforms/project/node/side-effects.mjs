// Prints what loading the library, and then calling it, changes in the process.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const isObject = (value) => Object(value) === value;

/** Every global, with its own and its prototype's members, and every listener. */
function takeSnapshot() {
  const state = new Map();
  const record = (path, owner) => {
    for (const key of isObject(owner) ? Reflect.ownKeys(owner) : []) {
      const { value, get } = Object.getOwnPropertyDescriptor(owner, key);
      state.set(`${path}.${String(key)}`, get ?? value);
    }
  };
  for (const name of Object.getOwnPropertyNames(globalThis)) {
    record(name, globalThis[name]);
    record(`${name}.prototype`, globalThis[name]?.prototype);
  }
  record('globalThis', globalThis);
  for (const event of process.eventNames()) state.set(`listeners of ${String(event)}`, process.listenerCount(event));
  return state;
}

async function findChanges(step) {
  const before = takeSnapshot();
  await step();
  const after = takeSnapshot();
  return [...new Set([...before.keys(), ...after.keys()])].filter((key) => !Object.is(before.get(key), after.get(key)));
}

// Node makes some of its globals when they are first read.
await findChanges(() => {});

const loading = await findChanges(() => Promise.all([import('tensorlane'), require('tensorlane')]));
const calling = await findChanges(async () => (await import('../calls.mjs')).callEveryExport());
console.log(JSON.stringify({ loading, calling }));
