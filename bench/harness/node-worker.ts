// Runs one family's cases in a process of its own, and sends the measurements to the parent.
import { runCases } from './run-cases.js';

const measurements = await runCases(JSON.parse(process.argv[2]), console.error);
process.send?.(measurements, () => process.exit());
