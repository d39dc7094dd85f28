// Builds and runs the native tests: `unit` (GoogleTest, GCC) or `fuzz` (a short, seeded run of each fuzzer under ASan
// and UBSan, Clang). Further arguments name the families to include: `npm run test:fuzz -- pooling`.
import { availableParallelism } from 'node:os';
import { runProgram } from './shell.ts';
import { ensureCondaPrefix, getBuildEnvironment, getPresetConfiguration, PACKAGES } from './toolchain.ts';

const [preset, ...families] = process.argv.slice(2);
const env = getBuildEnvironment();
const { buildDirectory, args } = getPresetConfiguration(preset, families);
if (preset === 'unit') args.push(`-DGTest_ROOT=${ensureCondaPrefix(PACKAGES.googleTest)}`);

runProgram('cmake', args, { env });
runProgram('cmake', ['--build', buildDirectory], { env });
runProgram('ctest', ['--test-dir', buildDirectory, '--output-on-failure', '-j', `${availableParallelism()}`], { env });
