import { type SpawnSyncOptions, spawnSync } from 'node:child_process';
import { existsSync, globSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';

export const ROOT = resolve(import.meta.dirname, '..');

/** Ends the process with a message and no stack trace. */
export function exitWithError(message: string): never {
  console.error(message);
  process.exit(1);
}

/** Runs a program in the repository root, and ends the process if it fails. */
export function runProgram(program: string, args: string[], options?: SpawnSyncOptions): void {
  const { status, error } = spawnSync(program, args, { cwd: ROOT, stdio: 'inherit', ...options });
  if (status !== 0) exitWithError(`${program} failed${error ? `: ${error.message}` : ''}`);
}

/** Runs a command of one of the root's devDependencies. `script` is its entry point under node_modules. */
export function runDependency(script: string, args: string[]): void {
  runProgram(process.execPath, [join(ROOT, 'node_modules', script), ...args]);
}

/** Installs the locked dependencies of `directory`, relative to the root, unless they are installed. */
export function installDependencies(directory: string): void {
  const cwd = join(ROOT, directory);
  const isInstalled = existsSync(join(cwd, 'node_modules', '.package-lock.json'));
  if (isInstalled || !existsSync(join(cwd, 'package-lock.json'))) return;
  // `npm pack --dry-run` and `npm install --global` pass their flags on through the environment.
  const flags = ['--ignore-scripts', '--include=dev', '--dry-run=false', '--global=false'];
  runProgram('npm', ['ci', ...flags], { cwd, shell: process.platform === 'win32' });
}

export function findOnPath(program: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((directory) => [join(directory, program), join(directory, `${program}.exe`)])
    .find(existsSync);
}

/** The sorted paths, relative to the root and with forward slashes, that match any of the glob patterns. */
export function listFiles(...patterns: string[]): string[] {
  return globSync(patterns, { cwd: ROOT })
    .map((file) => file.replaceAll('\\', '/'))
    .sort();
}

/** Replaces a file atomically, so that a running dev server or test never reads half of it. */
export function writeFileAtomically(file: string, contents: string | Uint8Array): void {
  const path = resolve(ROOT, file);
  const temporaryPath = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(temporaryPath, contents);
  renameSync(temporaryPath, path);
}
