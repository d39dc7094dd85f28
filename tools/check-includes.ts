// Fails if a C++ include or a TypeScript import points up the layers, or from one family into another.
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { TEST_SOURCES } from './prebuilt.ts';
import { exitWithError, listFiles, ROOT } from './shell.ts';

/** Each layer may use itself and those before it. */
const CPP_LAYERS = ['core', 'simd', 'primitives', 'ops'];
const JS_LAYERS = ['core', 'runtime', 'inputs', 'ops'];

function isAllowed(layers: string[], file: string, target: string): boolean {
  const [, fileLayer, fileFamily] = file.split('/');
  const [, targetLayer, targetFamily] = target.split('/');
  if (fileLayer === 'ops' && targetLayer === 'ops') return fileFamily === targetFamily;
  return layers.includes(targetLayer) && layers.indexOf(targetLayer) <= layers.indexOf(fileLayer);
}

function isAllowedInclude(file: string, target: string): boolean {
  const [, fileLayer] = file.split('/');
  if (target.startsWith('cpp/wasm/')) return fileLayer === 'wasm' || file.includes('binding');
  if (target.startsWith('cpp/testing/')) return TEST_SOURCES.test(file);
  if (fileLayer === 'wasm' || fileLayer === 'testing') return !target.startsWith('cpp/ops/');
  return isAllowed(CPP_LAYERS, file, target);
}

function isAllowedImport(file: string, target: string): boolean {
  // A processor may compose another family's public ops.
  const isPublicOp = file.startsWith('js/ops/') && /^js\/ops\/\w+\/index\.js$/.test(target);
  return isPublicOp || target.startsWith('js/prebuilt/') || isAllowed(JS_LAYERS, file, target);
}

function findViolations(
  pattern: string,
  getTargets: (file: string, text: string) => string[],
  isAllowedEdge: (file: string, target: string) => boolean,
): string[] {
  return listFiles(pattern).flatMap((file) =>
    getTargets(file, readFileSync(join(ROOT, file), 'utf8'))
      .filter((target) => !isAllowedEdge(file, target))
      .map((target) => `${file} must not depend on ${target}`),
  );
}

const getIncludes = (_file: string, text: string): string[] =>
  [...text.matchAll(/^#include "(.*)"/gm)].map(([, path]) => `cpp/${path}`);
const getImports = (file: string, text: string): string[] =>
  [...text.matchAll(/from '(\..*)'/g)].map(([, path]) => posix.join(file, '..', path));

const violations = [
  ...findViolations('cpp/**/*.{cc,h}', getIncludes, isAllowedInclude),
  ...findViolations('js/{core,runtime,inputs,ops}/**/*.ts', getImports, isAllowedImport),
  ...findViolations('web-demo/src/**/*.ts', getImports, (_file, target) => !/^(bench|js)\//.test(target)),
];
if (violations.length > 0) exitWithError(violations.join('\n'));
