import { createHash } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { build, type Plugin, transformSync } from 'esbuild';
import { listFiles, ROOT, runDependency, writeFileAtomically } from './shell.ts';

const OUTPUT_DIRECTORIES = { esm: 'dist', cjs: 'dist/cjs' } as const;

const WASM_DECLARATION = `/** What the runtime or bundler makes of a .wasm file: a \`WebAssembly.Module\`, a URL or bytes. */
declare const wasm: any;
export = wasm;
`;

/**
 * One printable ASCII character for each of the 90 most frequent bytes (0xFC up to 0x55), and two for any other.
 * Equal bytes give equal text, so it gzips as well as the binary does; base64 gzips 46% larger.
 */
function encodeBytes(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => {
    const value = (byte + 4) % 256;
    const last = String.fromCharCode(35 + (value % 90));
    return value < 90 ? last : String.fromCharCode(124 + Math.floor(value / 90)) + last;
  }).join('');
}

const embedWasm: Plugin = {
  name: 'embed-wasm',
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.wasm$/ }, ({ path }) => ({
      contents: encodeBytes(readFileSync(path)),
      loader: 'text',
    })),
};

/**
 * Declares the bundle's top-level functions, and the variables that are never reassigned, as constants, line for line.
 * V8 then uses them without first checking that they are unchanged, which is a tenth of a small call. So a module must
 * define a function before its top level calls it.
 */
function declareConstants(bundle: string): string {
  const text = bundle.replace(/^var (?=\w+ =)/gm, 'const ').replace(/^function (\w+)/gm, 'const $1 = function');
  const reassigned = transformSync(text, { logLevel: 'silent', logLimit: 0 })
    .warnings.filter(({ id }) => id === 'assign-to-constant')
    .map(({ location }) => location?.lineText.slice(location.column, location.column + location.length));
  return text.replace(/^const (\w+)/gm, (declaration, name) =>
    reassigned.includes(name) ? `let ${name}` : declaration,
  );
}

/** An empty WebAssembly custom section. `name` is ASCII, and shorter than 127 characters. */
function createCustomSection(name: string): Buffer {
  return Buffer.from([0, name.length + 1, name.length, ...Buffer.from(name)]);
}

/** Writes the declarations that index.d.ts imports, once for each format. The others describe only internals. */
export function writeDeclarations(): void {
  const emitDirectory = 'build/declarations';
  rmSync(join(ROOT, emitDirectory), { recursive: true, force: true });
  runDependency('typescript/bin/tsc', ['-p', 'js', '--outDir', emitDirectory]);
  for (const file of listFiles('dist/**/*.d.ts')) rmSync(join(ROOT, file));
  const files = new Set(['index.d.ts']);
  for (const file of files) {
    const text = readFileSync(join(ROOT, emitDirectory, file), 'utf8');
    for (const [, stem] of text.matchAll(/(?:from |import\()['"](\..*?)\.js['"]/g)) {
      files.add(posix.join(file, '..', `${stem}.d.ts`));
    }
    for (const directory of Object.values(OUTPUT_DIRECTORIES)) writeFileAtomically(join(directory, file), text);
  }
}

/** Bundles js/ into dist/, as an ES module and as a CommonJS one. Source maps let coverage refer to js/. */
export async function writeBundles(hasSourceMaps = false): Promise<void> {
  const wasm = readFileSync(join(ROOT, 'js/prebuilt/tensorlane.wasm'));
  // Another version's module may link and then give wrong results, so `init` requires this section name.
  const section = `tensorlane ${createHash('sha256').update(wasm).digest('hex').slice(0, 16)}`;
  for (const format of ['esm', 'cjs'] as const) {
    const { outputFiles } = await build({
      absWorkingDir: ROOT,
      entryPoints: ['js/index.ts'],
      outdir: OUTPUT_DIRECTORIES[format],
      format,
      bundle: true,
      write: false,
      sourcemap: hasSourceMaps && 'inline',
      target: 'es2022',
      define: { BUILD_SECTION: JSON.stringify(section) },
      plugins: [embedWasm],
      logLevel: 'warning',
    });
    for (const { path, text } of outputFiles) writeFileAtomically(path, declareConstants(text));
  }
  writeFileAtomically('dist/cjs/package.json', '{ "type": "commonjs", "sideEffects": false }\n');
  writeFileAtomically('dist/tensorlane.wasm', Buffer.concat([wasm, createCustomSection(section)]));
  writeFileAtomically('dist/tensorlane.wasm.d.cts', WASM_DECLARATION);
}
