// Valid calls of every export, for the tests that hold for all of them. Each tests/ops/<family>/samples.js exports a list of:
//   name      the export's path (`maxPool`, `outputShape.pad`), or `createThing().method` for a method
//   args      () => fresh arguments, with every option set in some sample, and no `out`
//   create    for a method: () => the object that has it
//   optionsIndex     for an op that takes `out`: the index of its options argument
import { readdirSync } from 'node:fs';
import * as library from 'tensorlane';

const lists = [];
for (const family of readdirSync(new URL('../ops', import.meta.url))) {
  lists.push((await import(`../ops/${family}/samples.js`)).default);
}

export const SAMPLES = lists.flat().map((sample) => ({
  ...sample,
  call(args) {
    const path = sample.name.split('.');
    if (sample.create) return sample.create()[path.at(-1)](...args);
    return path.reduce((owner, key) => owner[key], library)(...args);
  },
}));
