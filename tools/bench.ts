// Bundles a program of bench/ against dist/ and runs it: bench/main.ts, or that of the directory `crosscheck` or
// `sweep` if the first argument names one. The program reads the other arguments.
import { copyFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import { installDependencies, ROOT, runProgram } from './shell.ts';

const BENCH_DIRECTORY = join(ROOT, 'bench');

const commonOptions: BuildOptions = {
  absWorkingDir: BENCH_DIRECTORY,
  outbase: '.',
  bundle: true,
  splitting: true,
  // Beside the entry points, so that `import.meta.url` has the same depth in every file.
  chunkNames: 'harness/[name]-[hash]',
  format: 'esm',
  alias: { tensorlane: '../dist/index.js' },
  logLevel: 'error',
};

const args = process.argv.slice(2);
const program = ['crosscheck', 'sweep'].includes(args[0]) ? `${args.shift()}/main` : 'main';
const selectedFamilies = args.filter((_, index) => args[index - 1] === '--family');
const families = selectedFamilies.length > 0 ? selectedFamilies : readdirSync(join(ROOT, 'js/ops'));
const caseFiles = program === 'main' ? families.map((family) => `cases/${family}.ts`) : [];

installDependencies('bench');
await build({
  ...commonOptions,
  entryPoints: [`${program}.ts`, 'harness/node-worker.ts', ...caseFiles],
  outdir: 'build/node',
  platform: 'node',
  packages: 'external',
});
if (args.includes('--chromium')) {
  await build({
    ...commonOptions,
    entryPoints: [program === 'main' ? 'harness/run-cases.ts' : 'sweep/run-sweep.ts', ...caseFiles],
    outdir: 'build/browser',
    external: ['node:*', 'fs', 'path', 'crypto', 'os', 'module', 'url', 'worker_threads', 'sharp', 'onnxruntime-node'],
  });
  copyFileSync(join(ROOT, 'dist/index.js'), join(BENCH_DIRECTORY, 'build/tensorlane.js'));
}
runProgram(process.execPath, [`build/node/${program}.js`, ...args], { cwd: BENCH_DIRECTORY });
