// Reports the Jest tests' coverage of the TypeScript, in the terminal and in build/coverage.
import { installDependencies, runProgram } from './shell.ts';

installDependencies('.');
const { writeBundles } = await import('./bundle.ts');
await writeBundles(true);
const coverageFlags = ['--coverage', '--coverageProvider=v8', '--coverageDirectory=build/coverage'];
runProgram(process.execPath, [
  ...['--experimental-vm-modules', '--no-warnings', 'node_modules/jest/bin/jest.js'],
  ...process.argv.slice(2),
  ...coverageFlags,
  '--coveragePathIgnorePatterns=/node_modules/|/tests/|/js/prebuilt/',
]);
await writeBundles();
