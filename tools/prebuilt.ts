import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { generateCommonBindings, generateModuleBindings } from './bindings/generate.ts';
import { readRegistrations } from './bindings/registrations.ts';
import { listFiles, ROOT, runProgram, writeFileAtomically } from './shell.ts';
import { getPresetConfiguration, PACKAGES, resolveEmscripten } from './toolchain.ts';

const STAMP_PATH = join(ROOT, 'js/prebuilt/stamp.txt');
const COMBINED_MODULE = 'tensorlane';
/** The C++ that only the native tests compile. */
export const TEST_SOURCES = /^cpp\/testing\/|fuzz|(_test\.cc|reference\.h)$/;

/** A hash of everything that determines js/prebuilt. */
function computeSourceHash(): string {
  const hash = createHash('sha256').update([PACKAGES.emscripten, PACKAGES.binaryen, PACKAGES.highway].join());
  const patterns = ['CMakeLists.txt', 'cmake/{targets,wasm}.cmake', 'cpp/**/*.{cc,h,txt}', 'tools/bindings/*.ts'];
  for (const file of listFiles(...patterns).filter((path) => !TEST_SOURCES.test(path))) {
    hash.update(`${file}\0`).update(readFileSync(join(ROOT, file)));
  }
  return `${hash.digest('hex')}\n`;
}

export function isPrebuiltCurrent(): boolean {
  return existsSync(STAMP_PATH) && readFileSync(STAMP_PATH, 'utf8') === computeSourceHash();
}

/** The paths of the modules that the current CMake configuration defines. */
function listModules(buildDirectory: string): string[] {
  const rules = readFileSync(join(ROOT, buildDirectory, 'build.ninja'), 'utf8');
  return [...rules.matchAll(/^build (modules\/\w+\.wasm):/gm)].map(([, path]) => join(ROOT, buildDirectory, path));
}

/** Compiles cpp/ into js/prebuilt: the modules of `families`, or everything if it is empty. */
export function compilePrebuilt(families: string[]): void {
  const hash = computeSourceHash();
  const { directory, env } = resolveEmscripten();
  const { buildDirectory, args } = getPresetConfiguration('wasm', families);
  runProgram(join(directory, 'emcmake'), ['cmake', ...args], { env });
  runProgram('cmake', ['--build', buildDirectory, '--', '-k', '0'], { env });

  const outputs = new Map<string, string | Uint8Array>();
  for (const path of listModules(buildDirectory)) {
    const name = basename(path, '.wasm');
    const bytes = readFileSync(path);
    // For the combined module, this checks that no two modules export the same name.
    const registrations = readRegistrations(bytes);
    outputs.set(`js/prebuilt/${name}.wasm`, bytes);
    if (name === COMBINED_MODULE) continue;
    outputs.set(`js/prebuilt/${name}.ts`, generateModuleBindings(name, registrations));
    outputs.set('js/prebuilt/common.ts', generateCommonBindings(registrations));
  }
  if (families.length === 0) {
    for (const file of listFiles('js/prebuilt/*')) if (!outputs.has(file)) rmSync(join(ROOT, file));
    outputs.set(STAMP_PATH, hash);
  }
  for (const [file, contents] of outputs) writeFileAtomically(file, contents);
}
