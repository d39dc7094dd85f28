import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { exitWithError, findOnPath, runProgram } from './shell.ts';

/** Each gets its own conda prefix: Emscripten's package pins a Binaryen that is too old for it. */
export const PACKAGES = {
  emscripten: 'emscripten=4.0.9',
  binaryen: 'binaryen=121',
  highway: 'libhwy=1.4.0',
  ninja: 'ninja',
  googleTest: 'gtest',
  actionlint: 'actionlint',
};

const CACHE_DIRECTORY =
  process.env.TENSORLANE_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'tensorlane');

const MISSING_TOOLCHAIN_MESSAGE = `Building the C++ needs CMake 4.4, Ninja, Emscripten 4.0.9 and Highway 1.4. Do one of these:
  - Install CMake, and micromamba, mamba or conda. The build then fetches the rest from conda-forge.
  - Install the tools yourself, put cmake and ninja on PATH, and set TENSORLANE_EMCC to emcc's path
    and TENSORLANE_HIGHWAY to the directory that contains hwy/highway.h.`;

/** Returns a cached conda prefix that contains the package, and installs it first if necessary. */
export function ensureCondaPrefix(specification: string): string {
  const prefix = resolve(CACHE_DIRECTORY, specification.replaceAll('=', '-'));
  const marker = join(prefix, '.installed');
  if (existsSync(marker)) return prefix;
  const conda =
    ['micromamba', 'mamba', 'conda'].map(findOnPath).find(Boolean) ?? exitWithError(MISSING_TOOLCHAIN_MESSAGE);
  console.error(`Installing ${specification} in ${prefix}`);
  rmSync(prefix, { recursive: true, force: true });
  runProgram(conda, ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', specification]);
  writeFileSync(marker, '');
  return prefix;
}

export function getHighwayIncludeDirectory(): string {
  const directory = resolve(process.env.TENSORLANE_HIGHWAY ?? join(ensureCondaPrefix(PACKAGES.highway), 'include'));
  if (!existsSync(join(directory, 'hwy/highway.h'))) {
    exitWithError(`TENSORLANE_HIGHWAY: ${directory} does not contain hwy/highway.h`);
  }
  return directory;
}

/** An environment with ninja on its PATH. */
export function getBuildEnvironment(): NodeJS.ProcessEnv {
  if (findOnPath('ninja')) return process.env;
  return { ...process.env, PATH: process.env.PATH + delimiter + join(ensureCondaPrefix(PACKAGES.ninja), 'bin') };
}

/** The directory of emcc, and the environment to run it in. */
export function resolveEmscripten(): { directory: string; env: NodeJS.ProcessEnv } {
  const env = getBuildEnvironment();
  const emcc = process.env.TENSORLANE_EMCC;
  if (emcc) {
    if (!existsSync(emcc)) exitWithError(`TENSORLANE_EMCC: ${emcc} does not exist`);
    return { directory: dirname(resolve(emcc)), env };
  }
  const directory = join(ensureCondaPrefix(PACKAGES.emscripten), 'bin');
  const binaryen = ensureCondaPrefix(PACKAGES.binaryen);
  return { directory, env: { ...env, PATH: directory + delimiter + env.PATH, EM_BINARYEN_ROOT: binaryen } };
}

/**
 * The build directory and configure arguments of a CMake preset. A subset of the families gets a directory of its own,
 * so that switching between subsets recompiles nothing.
 */
export function getPresetConfiguration(preset: string, families: string[]): { buildDirectory: string; args: string[] } {
  const buildDirectory = `build/${[preset, ...families].join('-')}`;
  const args = ['--preset', preset, '-B', buildDirectory, '--log-level=WARNING'];
  args.push(`-DHIGHWAY_INCLUDE_DIR=${getHighwayIncludeDirectory()}`);
  args.push(families.length > 0 ? `-DTENSORLANE_FAMILIES=${families.join(';')}` : '-UTENSORLANE_FAMILIES');
  return { buildDirectory, args };
}
