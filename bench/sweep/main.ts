//   --filter REGEX   only the variants that match   --chromium   in headless Chromium instead of Node
import { parseArgs } from 'node:util';
import { withChromium } from '../chromium.js';
import { runSweep } from './run-sweep.js';

const { values: flags } = parseArgs({
  options: { filter: { type: 'string', default: '' }, chromium: { type: 'boolean' } },
});

console.log(
  await (flags.chromium
    ? withChromium((browser) => browser.call<typeof runSweep>('sweep/run-sweep', 'runSweep', flags.filter))
    : runSweep(flags.filter, console.error)),
);
