import { fork } from 'node:child_process';
import { cpus } from 'node:os';
import { withChromium } from './chromium.js';
import type { Measurement } from './harness/measure.js';
import type { RunOptions, runCases } from './harness/run-cases.js';
import { measureStartup, runInNewProcess, type Startup } from './startup.js';

/** One run of the benchmark in one runtime. */
export interface Run {
  runtime: string;
  machine: string;
  measurements: Measurement[];
  startup: Startup | undefined;
}

const MACHINE = `${cpus().length} cores of ${cpus()[0].model}`;

function runInChildProcess(options: RunOptions): Promise<Measurement[]> {
  return new Promise((resolve, reject) => {
    fork('build/node/harness/node-worker.js', [JSON.stringify(options)])
      .once('message', resolve)
      .once('close', (code) => reject(new Error(`The ${options.family} benchmark exited with code ${code}`)));
  });
}

export async function runInNode(families: RunOptions[], includesStartup: boolean): Promise<Run> {
  const entries = { tensorlane: '../dist/index.js', ort: 'onnxruntime-web' };
  const startup = includesStartup ? await measureStartup(runInNewProcess, entries) : undefined;
  const measurements: Measurement[] = [];
  for (const options of families) measurements.push(...(await runInChildProcess(options)));
  return { runtime: `Node ${process.versions.node}`, machine: MACHINE, startup, measurements };
}

export function runInChromium(families: RunOptions[], includesStartup: boolean): Promise<Run> {
  return withChromium(async ({ version, evaluate, call }) => {
    // ORT Web's smallest build that runs on the CPU.
    const ort = '/node_modules/onnxruntime-web/dist/ort.wasm.bundle.min.mjs';
    const entries = { tensorlane: '/build/tensorlane.js', ort };
    const startup = includesStartup ? await measureStartup(evaluate<number>, entries) : undefined;
    const measurements: Measurement[] = [];
    for (const options of families) {
      measurements.push(...(await call<typeof runCases>('harness/run-cases', 'runCases', options)));
    }
    return { runtime: `Chromium ${version}`, machine: MACHINE, startup, measurements };
  });
}
