// Runs the code of a recipe as the page has it, with mocks for the models.
import { readFileSync } from 'node:fs';
import * as tensorlane from 'tensorlane';
import { countElements } from '../support/random.js';

const AsyncFunction = (async () => {}).constructor;

class Tensor {
  constructor(type, data, dims) {
    expect(data.length).toBe(countElements(dims));
    Object.assign(this, { type, data, dims });
  }
}

/** A float32 model output. `getValue` maps a flat index to its value. */
export const createOutput = (dims, getValue) =>
  new Tensor(
    'float32',
    Array.isArray(getValue)
      ? Float32Array.from(getValue)
      : new Float32Array(countElements(dims)).map((_, index) => getValue(index)),
    dims,
  );

/** A session whose `inputs` records the first input of each run. `outputs` may be a function of the feeds. */
export function createSession(inputNames, outputs) {
  const inputs = [];
  const run = async (feeds) => {
    expect(Object.keys(feeds)).toEqual(inputNames);
    const { type, dims, data } = feeds[inputNames[0]];
    inputs.push({ dtype: type, shape: dims, data: data.slice() });
    return typeof outputs === 'function' ? outputs(feeds) : outputs;
  };
  return { inputNames, outputNames: Object.keys(outputs), run, inputs };
}

/**
 * Declares a test for each recipe of a page. `checks` maps its title to a function, which receives
 * `runRecipe(variables, resultNames)`.
 */
export function testRecipes(page, checks) {
  const sections = readFileSync(new URL(`../../docs/recipes/${page}.md`, import.meta.url), 'utf8').split(/^## /m);
  for (const section of sections.slice(1)) {
    const title = section.slice(0, section.indexOf('\n'));
    const code = section
      .match(/^```js\n(.*?)^```/ms)[1]
      .replace(/^import (.*) from 'tensorlane'/, 'const $1 = tensorlane');
    const runRecipe = (variables, resultNames = '') => {
      const scope = { tensorlane, ort: { Tensor }, ...variables };
      return new AsyncFunction(...Object.keys(scope), `${code} return { ${resultNames} };`)(...Object.values(scope));
    };
    test(`the recipe for ${title}`, () => {
      expect(section.replaceAll('\n', ' ')).toMatch(/tried with (a |the )?real/i);
      return checks[title](runRecipe);
    });
  }
}
