// Turns runs into the generated sections of the documentation. It runs in bench/.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { replaceMarkedSection } from '../tools/markdown.ts';
import { formatTable } from '../tools/markdown-table.ts';
import { computeMedian } from '../tools/timing.ts';
import type { Kind } from './harness/case.js';
import { formatSpeedup, formatTime, formatTimes } from './harness/format.js';
import type { Measurement, Mode } from './harness/measure.js';
import { compareWithTarget, computeCappedMean, type Status } from './harness/targets.js';
import type { Run } from './runtimes.js';

const RESULTS_DIRECTORY = '../docs/benchmarks';
const RUN_NAMES = ['node', 'chromium'] as const;
const MODES = ['plain', 'workspace'] as const;
const SUMMARIZED_KINDS: Kind[] = ['core', 'prePostProcessing', 'copy'];
const TITLES: Record<Kind, string> = {
  core: 'Pooling, quantization, casts and CTC',
  prePostProcessing: 'Images, audio, scores, detections and embeddings',
  copy: 'Pure copies',
  small: 'Fewer than 4,096 elements',
  unrepresentative: 'Left out of the summaries',
};
/** The core ops, and the most used of each other family. */
const README_OPS = new Set(
  'maxPool quantize slidingWindow ctcGreedyDecode ctcDecoder.decode fill imageToTensor warpImage decodeYolo resample melSpectrogram softmax searchVectors'.split(
    ' ',
  ),
);

const getOpName = ({ name }: Measurement): string => name.split(/[ ,:]/)[0];
const getRuntimeName = ({ runtime }: Run): string => runtime.split(' ')[0];
const isSummarized = ({ kind }: Measurement): boolean => SUMMARIZED_KINDS.includes(kind);
const getModeHeaders = (runs: Run[]): string[] =>
  runs.flatMap((run) => [getRuntimeName(run), `${getRuntimeName(run)}, workspace`]);

function groupByKind(measurements: Measurement[]): [title: string, Measurement[]][] {
  return Object.entries(TITLES)
    .map(([kind, title]): [string, Measurement[]] => [title, measurements.filter((each) => each.kind === kind)])
    .filter(([, group]) => group.length > 0);
}

/** For each kind of case: the capped means, and how many cases meet their target. */
export function formatTargetSummary({ measurements }: Run): string {
  const statuses: Status[] = ['meetsTarget', 'atCopyCost', 'belowTarget'];
  const rows = groupByKind(measurements).map(([title, group]) => [
    title,
    group.length,
    ...MODES.flatMap((mode) => [
      `${formatSpeedup(computeCappedMean(group, mode))}×`,
      statuses
        .map((status) => group.filter((each) => compareWithTarget(each, mode).status === status).length)
        .join(' / '),
    ]),
  ]);
  const counts = 'meets target / at copy cost / below target';
  return formatTable(['cases', 'count', 'capped mean, plain', counts, 'capped mean, workspace', counts], rows);
}

function formatMedianAndRange(measurements: Measurement[], mode: Mode): string {
  const speedups = measurements.map((measurement) => compareWithTarget(measurement, mode).speedup);
  const range = `${formatSpeedup(Math.min(...speedups))}–${formatSpeedup(Math.max(...speedups))}`;
  return `${formatSpeedup(computeMedian(speedups))}×${speedups.length > 1 ? ` (${range})` : ''}`;
}

/** One row per op: the median speedup of its cases and their range, with the baselines that were fastest in any. */
function formatOpTable(runs: Run[], isIncluded: (op: string) => boolean): string {
  const groupsByRun = runs.map((run) => Map.groupBy(run.measurements.filter(isSummarized), getOpName));
  const rows = [...groupsByRun[0].keys()].filter(isIncluded).map((op) => {
    const groups = groupsByRun.map((groups) => groups.get(op) ?? []);
    const names = groups.flat().flatMap((each) => MODES.map((mode) => compareWithTarget(each, mode).baseline));
    return [
      `\`${op}\``,
      [...new Set(names)].join(', '),
      ...groups.flatMap((group) => MODES.map((mode) => (group.length > 0 ? formatMedianAndRange(group, mode) : '–'))),
    ];
  });
  return formatTable(['op', 'fastest baseline', ...getModeHeaders(runs)], rows, 2);
}

function formatMeans(runs: Run[]): string {
  const rows = SUMMARIZED_KINDS.map((kind) => [
    TITLES[kind],
    ...runs.flatMap(({ measurements }) => {
      const group = measurements.filter((measurement) => measurement.kind === kind);
      return MODES.map((mode) => `${formatSpeedup(computeCappedMean(group, mode))}×`);
    }),
  ]);
  const notes = runs.flatMap(({ runtime, machine, startup }) =>
    startup
      ? `- ${runtime}, on ${machine}. Import and first call: ${formatTime(startup.tensorlane)} ms (onnxruntime-web: ${formatTime(startup.ort)} ms).`
      : [],
  );
  return `${formatTable(['ops', ...getModeHeaders(runs)], rows)}\n\n${notes.join('\n')}`;
}

/** The cases for which `isListed` holds in some runtime and mode, with those speedups in bold. */
function formatCaseList(runs: Run[], isListed: (measurement: Measurement, mode: Mode) => boolean): string {
  const rows = runs[0].measurements.flatMap(({ name }) => {
    const cells = runs.flatMap((run) => {
      const measurement = run.measurements.find((candidate) => candidate.name === name);
      return MODES.map((mode) => {
        if (!measurement) return '–';
        const text = `${formatSpeedup(compareWithTarget(measurement, mode).speedup)}×`;
        return isListed(measurement, mode) ? `**${text}**` : text;
      });
    });
    return cells.some((cell) => cell.startsWith('**')) ? [[name, ...cells]] : [];
  });
  return formatTable(['case', ...getModeHeaders(runs)], rows);
}

function formatAllCases({ runtime, machine, measurements }: Run): string {
  const tables = groupByKind(measurements).map(([title, group]) => {
    const rows = group.map((measurement) => [
      measurement.name,
      measurement.baselines.map(({ name, times }) => `${name} ${formatTimes(times)}`).join('<br>'),
      formatTimes(measurement.times),
      formatTimes(measurement.copyTimes),
      ...(['plain', 'out', 'workspace'] as const).map((mode) =>
        measurement.times[mode] ? `${formatSpeedup(compareWithTarget(measurement, mode).speedup)}×` : '–',
      ),
    ]);
    return `## ${title}\n\n${formatTable(['case', 'baselines', 'tensorlane', 'copy only', 'plain', '`out`', 'workspace'], rows, 2)}`;
  });
  return `# Benchmark results in ${runtime}

Generated by \`npm run bench\` on ${machine}. Times are median µs per call, as plain arrays / with \`out\` / zero-copy.
The last three columns are speedups over the fastest baseline. [Performance](../performance.md) has the method.

${tables.join('\n\n')}
`;
}

/** Stores a run, and regenerates every section from it and the other runtime's stored run. */
export function publishRun(run: Run, name: (typeof RUN_NAMES)[number]): void {
  const round = (_key: string, value: unknown): unknown => (typeof value === 'number' ? +value.toPrecision(4) : value);
  writeFileSync(`results/${name}.json`, `${JSON.stringify(run, round)}\n`);
  writeFileSync(`${RESULTS_DIRECTORY}/${name}.md`, formatAllCases(run));

  const paths = RUN_NAMES.map((runName) => `results/${runName}.json`).filter((path) => existsSync(path));
  const runs = paths.map((path): Run => JSON.parse(readFileSync(path, 'utf8')));
  const isLoss = (measurement: Measurement, mode: Mode): boolean => compareWithTarget(measurement, mode).speedup < 1;
  const isBelowTarget = (measurement: Measurement, mode: Mode): boolean =>
    compareWithTarget(measurement, mode).status === 'belowTarget';
  const summaries = runs.map((each) => `### ${each.runtime}\n\n${formatTargetSummary(each)}`);

  replaceMarkedSection(
    '../README.md',
    'speed',
    formatOpTable(runs, (op) => README_OPS.has(op)),
  );
  replaceMarkedSection(
    '../docs/performance.md',
    'ops',
    formatOpTable(runs, () => true),
  );
  replaceMarkedSection('../docs/performance.md', 'means', formatMeans(runs));
  replaceMarkedSection('../docs/performance.md', 'losses', formatCaseList(runs, isLoss));
  replaceMarkedSection('README.md', 'summary', summaries.join('\n\n'));
  replaceMarkedSection('README.md', 'below-target', formatCaseList(runs, isBelowTarget));
}
