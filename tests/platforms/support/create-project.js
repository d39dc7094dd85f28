import { cpSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { ROOT } from '../../../tools/shell.ts';
import { getOutput, PLATFORMS_DIRECTORY, PROJECT_DIRECTORY, TARBALL, TEMPORARY_DIRECTORY } from './project.js';

/** Bundles into the project, leaving the library outside, to be imported by that name or URL. */
export function bundleWithExternalLibrary(library, outfile, options) {
  return build({
    bundle: true,
    format: 'esm',
    outfile: join(PROJECT_DIRECTORY, outfile),
    plugins: [
      {
        name: 'library',
        setup: (bundler) => bundler.onResolve({ filter: /^tensorlane$/ }, () => ({ path: library, external: true })),
      },
    ],
    ...options,
  });
}

/** What a page with no bundler imports. */
export const LIBRARY_URL = '/node_modules/tensorlane/dist/index.js';

/** Writes modules that export `callEveryExport()`. tests/support/samples.js reads a directory, which only Node can. */
async function writeCalls() {
  const directory = join(ROOT, 'tests/ops');
  const families = readdirSync(directory);
  const contents = `
    import * as library from 'tensorlane';
    import { collectResults } from '../platforms/support/results.js';
    ${families.map((family) => `import ${family} from './${family}/samples.js';`).join('\n')}
    export const callEveryExport = () => collectResults(library, [${families}].flat());`;
  const stdin = { contents, resolveDir: directory };
  await bundleWithExternalLibrary('tensorlane', 'calls.mjs', { stdin });
  await bundleWithExternalLibrary('tensorlane', 'calls.cjs', { stdin, format: 'cjs' });
  await bundleWithExternalLibrary(LIBRARY_URL, 'bare/calls.js', { stdin });
}

export async function createProject() {
  getOutput('npm', ['pack', '--pack-destination', TEMPORARY_DIRECTORY], { cwd: ROOT, timeout: undefined });
  renameSync(join(TEMPORARY_DIRECTORY, readdirSync(TEMPORARY_DIRECTORY)[0]), TARBALL);
  cpSync(join(PLATFORMS_DIRECTORY, 'project'), PROJECT_DIRECTORY, { recursive: true });
  writeFileSync(join(PROJECT_DIRECTORY, 'package.json'), '{ "private": true }\n');
  getOutput('npm', ['install', '--offline', TARBALL]);
  await writeCalls();
}
