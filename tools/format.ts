// Formats the given files and directories, or the whole repository, in place, and applies Biome's safe fixes.
import { installDependencies, listFiles, runDependency, runProgram } from './shell.ts';

const paths = process.argv.length > 2 ? process.argv.slice(2) : ['.'];
const cppFiles = listFiles('cpp/**/*.{cc,h}').filter((file) =>
  paths.some((path) => path === '.' || file.startsWith(path)),
);

installDependencies('.');
if (cppFiles.length > 0) runProgram('clang-format-22', ['-i', ...cppFiles]);
runDependency('@biomejs/biome/bin/biome', ['check', '--write', '--no-errors-on-unmatched', ...paths]);
