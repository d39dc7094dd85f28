// Builds dist/, and first compiles the C++ if js/prebuilt is stale.
//   --compile       compile the C++ in any case
//   --bundle-only   never compile it: an install must need only Node
//   --check-stamp   build nothing, and fail if js/prebuilt is stale
//   FAMILY...       a quick partial build: only these families' modules, and no declarations
import { parseArgs } from 'node:util';
import { compilePrebuilt, isPrebuiltCurrent } from './prebuilt.ts';
import { exitWithError, installDependencies } from './shell.ts';

const { values: flags, positionals: families } = parseArgs({
  options: { compile: { type: 'boolean' }, 'bundle-only': { type: 'boolean' }, 'check-stamp': { type: 'boolean' } },
  allowPositionals: true,
});

if (flags['check-stamp']) {
  if (!isPrebuiltCurrent()) exitWithError('js/prebuilt is stale. Run `npm run build` and commit it.');
} else {
  installDependencies('.');
  if (flags.compile || !(flags['bundle-only'] || isPrebuiltCurrent())) compilePrebuilt(families);
  // Imported late, because it needs the dependencies installed above.
  const { writeBundles, writeDeclarations } = await import('./bundle.ts');
  await writeBundles();
  if (families.length === 0) writeDeclarations();
}
