// For a policy that forbids compiling.
import { full, init } from '/node_modules/tensorlane/dist/index.js';
import { getOutcome, report } from './report.js';

report({ call: await getOutcome(() => full([1], 0)), init: await getOutcome(init) });
