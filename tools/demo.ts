// Builds the manual into web-demo/public, then runs Vite on web-demo/ with the given arguments: none to serve it,
// `build` for static files. It needs dist/.
import { join } from 'node:path';
import { installDependencies, ROOT, runProgram } from './shell.ts';

// The demo strips the types of its code samples with an API that Node still marks as experimental.
const NODE_FLAGS = ['--disable-warning=ExperimentalWarning'];

function runPackageScript(directory: string, script: string, args: string[]): void {
  installDependencies(directory);
  runProgram(process.execPath, [...NODE_FLAGS, `node_modules/${script}`, ...args], { cwd: join(ROOT, directory) });
}

runPackageScript('web-demo/manual', 'vitepress/bin/vitepress.js', ['build']);
runPackageScript('web-demo', 'vite/bin/vite.js', process.argv.slice(2));
