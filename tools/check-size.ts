// Bundles each export alone with esbuild, and fails if one exceeds its limit, minified and gzipped.
//   --publish   write the sizes into docs/bundle-size.md and README.md
//   NAME...     only these exports; `a,b` bundles several together
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { replaceMarkedSection } from './markdown.ts';
import { formatTable } from './markdown-table.ts';
import { exitWithError, ROOT } from './shell.ts';

const DETECTION_PIPELINE = 'imageToTensor,decodeYolo,createWorkspace,init';
const DEFAULT_LIMIT_BYTES = 65_000;
const LIMIT_BYTES: Record<string, number> = { quantize: 32_000, [DETECTION_PIPELINE]: 80_000 };
const README_IMPORTS = ['quantize', 'maxPool', 'createCtcDecoder', 'resample', DETECTION_PIPELINE];

async function measureGzipBytes(names: string): Promise<number> {
  const { outputFiles } = await build({
    stdin: { contents: `export { ${names} } from './dist/index.js';`, resolveDir: ROOT },
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
  });
  return gzipSync(outputFiles[0].contents).length;
}

const { values: flags, positionals } = parseArgs({ options: { publish: { type: 'boolean' } }, allowPositionals: true });
const exportNames = Object.keys(await import(pathToFileURL(join(ROOT, 'dist/index.js')).href));
const sizes = new Map<string, number>();
for (const names of positionals.length > 0 ? positionals : [...exportNames, DETECTION_PIPELINE]) {
  sizes.set(names, await measureGzipBytes(names));
}

const formatKilobytes = (bytes: number): string => (bytes / 1000).toFixed(1);
const formatRow = (names: string): string[] => [
  names.replace(/\w+/g, '`$&`').replaceAll(',', ', '),
  formatKilobytes(sizes.get(names) as number),
];
const HEADER = ['import', 'kB, minified and gzipped'];
const rows = [...sizes.keys()].map(formatRow);
console.log(formatTable(HEADER, rows));

if (flags.publish) {
  rows.push(['every export', formatKilobytes(await measureGzipBytes(exportNames.join()))]);
  replaceMarkedSection(join(ROOT, 'docs/bundle-size.md'), 'sizes', formatTable(HEADER, rows));
  replaceMarkedSection(join(ROOT, 'README.md'), 'sizes', formatTable(HEADER, README_IMPORTS.map(formatRow)));
}

const failures = [...sizes].flatMap(([names, bytes]) => {
  const limit = LIMIT_BYTES[names] ?? DEFAULT_LIMIT_BYTES;
  return bytes > limit ? `Importing ${names} is ${bytes} bytes minified and gzipped; the limit is ${limit} bytes.` : [];
});
if (failures.length > 0) exitWithError(failures.join('\n'));
