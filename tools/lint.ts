// Biome, clang-format, the include check and tsc, then clang-tidy unless `--quick` is given. It needs dist/.
import { dirname } from 'node:path';
import { installDependencies, listFiles, runDependency, runProgram } from './shell.ts';

installDependencies('.');
runDependency('@biomejs/biome/bin/biome', ['ci', '--error-on-warnings']);
runProgram('clang-format-22', ['--dry-run', '--Werror', ...listFiles('cpp/**/*.{cc,h}')]);
runProgram(process.execPath, ['tools/check-includes.ts']);
for (const directory of listFiles('tsconfig.json', '{bench,web-demo,examples/*}/tsconfig.json').map(dirname)) {
  installDependencies(directory);
  runDependency('typescript/bin/tsc', ['-p', directory]);
}
if (!process.argv.includes('--quick')) runProgram(process.execPath, ['tools/tidy.ts']);
