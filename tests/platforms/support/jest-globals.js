// As much of Jest and Node as the ops' test files use, for a browser. esbuild injects these exports as globals.
import { JestAsymmetricMatchers, JestChaiExpect, JestExtend } from '@vitest/expect';
import * as chai from 'chai';

export { Buffer } from 'buffer';

for (const plugin of [JestExtend, JestChaiExpect, JestAsymmetricMatchers]) chai.use(plugin);
export const { expect } = chai;

/** Stands for node:vm's. */
export const runInNewContext = (code) =>
  document.body.appendChild(document.createElement('iframe')).contentWindow.eval(code);

const titles = [];
const tests = [];

function withEach(declare) {
  const each = (rows) => (title, body) => {
    for (const [index, row] of rows.entries()) {
      declare(`${title} #${index}`, () => (rows.every(Array.isArray) ? body(...row) : body(row)));
    }
  };
  return Object.assign(declare, { each });
}

export const describe = withEach((title, body) => {
  titles.push(title);
  body();
  titles.pop();
});

export const test = withEach((title, body) => tests.push({ title: [...titles, title].join(' > '), body }));

/** Runs the tests declared since the last call. */
export async function runDeclaredTests() {
  let passed = 0;
  const failed = [];
  for (const { title, body } of tests.splice(0)) {
    try {
      await body();
      passed++;
    } catch (error) {
      failed.push(`${title}: ${error}`);
    }
  }
  return { passed, failed };
}
