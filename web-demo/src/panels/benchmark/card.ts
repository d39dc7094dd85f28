import { Card, type UpdateContext } from '../../ui/card.ts';
import { type Child, createFigure, h } from '../../ui/dom.ts';
import { formatDuration, formatPercent, formatTensorType } from '../../ui/format.ts';
import type { Status } from '../../ui/status-bar.ts';
import { ModelWorker } from '../../workers/model-worker.ts';
import { type BenchmarkCase, CASES, TIMING_OPTIONS } from './cases.ts';
import program from './example.ts?program';
import { IMPLEMENTATIONS } from './implementations.ts';
import type { BenchmarkHandlers } from './worker.ts';

const METHOD_NOTES = [
  `One thread each, in a Worker. Results are checked to agree. Each time is the median of ${TIMING_OPTIONS.minRoundCount} rounds, after a warm-up.`,
  'Each takes a JavaScript typed array and returns a new one, copies included.',
  'Only “in a workspace” differs: it keeps its input and output in WebAssembly memory, and reuses them.',
  'onnxruntime-web runs a model of one op, in a session that is created beforehand. For CTC it does only the argmax.',
];

function formatSpeedup(tensorlaneMs: number, baselineMs: number): string {
  const ratio = (Math.max(tensorlaneMs, baselineMs) / Math.min(tensorlaneMs, baselineMs)).toFixed(1);
  return ratio === '1.0' ? 'equal' : `${ratio}× ${tensorlaneMs < baselineMs ? 'faster' : 'slower'}`;
}

function createComparison([plainMs, workspaceMs, ...baselineTimes]: number[]): Child[] {
  const [plain, workspace] = [plainMs, workspaceMs].map((ms) =>
    h('b', {}, formatSpeedup(ms, Math.min(...baselineTimes))),
  );
  return ['Against the best baseline: ', plain, ', and ', workspace, ' in a workspace'];
}

function createCaseView({ title, shape }: BenchmarkCase, times?: number[]): HTMLElement {
  const rows = IMPLEMENTATIONS.map((name, index) => {
    const bar = h('i', { style: `width: ${formatPercent(times ? times[index] / Math.max(...times) : 0)}` });
    return h('li', {}, h('span', {}, name), h('div', {}, bar), h('b', {}, times ? formatDuration(times[index]) : '–'));
  });
  return createFigure(
    title,
    formatTensorType({ dtype: 'float32', shape }),
    h('ul', { class: 'time-bars' }, ...rows),
    h('p', { class: 'comparison' }, ...(times ? createComparison(times) : [])),
  );
}

export function createBenchmarkCard(): Card {
  const worker = new ModelWorker<BenchmarkHandlers>(
    () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
    'onnxruntime-web',
    DOWNLOAD_BYTES.benchmark,
  );

  async function update(context: UpdateContext): Promise<Status> {
    const results: number[][] = [];
    const showResults = (): void => {
      const views = CASES.map((benchmarkCase, index) => createCaseView(benchmarkCase, results[index]));
      const legend = h('p', { class: 'legend' }, 'Time per call: shorter is better.');
      context.showResult([legend, h('div', { class: 'benchmark-cases' }, ...views)]);
    };
    context.showProgram(program);
    showResults();
    if (!worker.isRequested) return worker.createPrompt('Start', () => card.refresh());

    await worker.load(context);
    for (const [index, { title }] of CASES.entries()) {
      context.reportProgress(`Running ${index + 1} of ${CASES.length}: ${title}…`, index / CASES.length);
      results.push(await worker.request('runCase', index, context.signal));
      showResults();
    }
    return { message: 'Finished. All results agree.', action: { label: 'Run again', run: () => card.refresh() } };
  }

  const card = new Card({
    name: 'Benchmark',
    controls: [{ element: h('ul', { class: 'hint' }, ...METHOD_NOTES.map((note) => h('li', {}, note))) }],
    update,
    ...worker.cardOptions,
    cancelLabel: 'Stop',
    // A timing loop never yields to the event loop, so only this stops it at once.
    onCancel: () => worker.terminate(),
  });
  return card;
}
