//   --family NAME    only bench/cases/NAME.ts; may be repeated
//   --filter REGEX   only the cases whose names match
//   --chromium       in headless Chromium instead of Node
//   --quick          fewer rounds, and the minimum instead of the median
//   --publish        write the results into docs/benchmarks, docs/performance.md, bench/README.md and README.md
import { readdirSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { formatTargetSummary, publishRun } from './report.js';
import { runInChromium, runInNode } from './runtimes.js';

const { values: flags } = parseArgs({
  options: {
    family: { type: 'string', multiple: true },
    filter: { type: 'string', default: '' },
    chromium: { type: 'boolean' },
    quick: { type: 'boolean', default: false },
    publish: { type: 'boolean' },
  },
});
const isComplete = !flags.filter && !flags.family && !flags.quick;
if (flags.publish && !isComplete) throw new Error('--publish cannot be combined with --family, --filter or --quick');

const families = (flags.family ?? readdirSync('../js/ops')).map((family) => ({
  family,
  filter: flags.filter,
  isQuick: flags.quick,
}));
const run = await (flags.chromium ? runInChromium : runInNode)(families, isComplete);
if (run.measurements.length === 0) throw new Error(`No case's name matches "${flags.filter}"`);
if (flags.publish) publishRun(run, flags.chromium ? 'chromium' : 'node');
console.log(`\n${formatTargetSummary(run)}`);
