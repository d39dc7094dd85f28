// Runs examples/core-ops.ts, and the checks of each example package. It needs dist/.
import { dirname, join } from 'node:path';
import { installDependencies, listFiles, ROOT, runProgram } from './shell.ts';

runProgram(process.execPath, ['examples/core-ops.ts']);
for (const directory of listFiles('examples/*/package.json').map(dirname)) {
  installDependencies(directory);
  runProgram('npm', ['test'], { cwd: join(ROOT, directory), shell: process.platform === 'win32' });
}
