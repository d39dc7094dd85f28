import { computeMedian, sampleInterleaved, type TimedFunction } from '../../../tools/timing.ts';
import { CodeView, type StepTimes } from './code-view.ts';
import { type Child, h } from './dom.ts';
import { InputError, TransientError } from './errors.ts';
import { formatProgram, type Program } from './program.ts';
import { type Status, StatusBar } from './status-bar.ts';

/** An update that is shorter than this shows no progress, which would only flicker. */
const BUSY_DELAY_MS = 150;
const TIMING_DELAY_MS = 250;
const TIMING_OPTIONS = { batchMs: 3, warmUpMs: 8, minRoundCount: 3 };

/** What one update can do to its card. */
export interface UpdateContext {
  /** Aborts when a later update starts, or the visitor cancels. */
  signal: AbortSignal;
  reportProgress(message: string, fraction?: number, detail?: string): void;
  clearProgress(): void;
  /** Replaces the result, which until then is stale. `details` follow the controls on a phone. */
  showResult(result: Child[], details?: Child[]): void;
  showProgram(program: Program, settings?: object): void;
  showTimes(times: StepTimes): void;
  /** Times `step` once the controls are idle. */
  addTimedStep(label: string, step: TimedFunction): void;
  /** Returns the result of `step`, and adds it to the timed steps. */
  runStep<Result>(label: string, step: () => Result): Result;
}

interface CardOptions {
  name: string;
  controls: { element: HTMLElement }[];
  /** Computes and shows the result, and returns the status. What it throws is shown in the status bar. */
  update(context: UpdateContext): Status | Promise<Status>;
  cancelLabel?: string;
  onCancel?(): void;
  onRetry?(): void;
}

/** One task: its status, result, controls and program. Any input event updates it. */
export class Card {
  readonly element: HTMLElement;
  readonly #options: CardOptions;
  readonly #statusBar = new StatusBar();
  readonly #stage = h('div', { class: 'stage' });
  readonly #details = h('div', { class: 'details' });
  readonly #codeView = new CodeView();
  #controller = new AbortController();
  #untimedSteps = new Map<string, TimedFunction>();
  #isVisible = false;
  #timingTimer = 0;

  constructor(options: CardOptions) {
    this.#options = options;
    const controls = h('div', { class: 'controls' }, ...options.controls.map(({ element }) => element));
    controls.addEventListener('input', () => this.refresh());
    const results = h('div', { class: 'results' }, this.#statusBar.element, this.#stage);
    this.element = h(
      'article',
      { class: 'card', 'aria-label': options.name },
      h('div', { class: 'card-body' }, results, controls),
      this.#details,
      this.#codeView.element,
    );
    // Times taken while the page loads are those of unoptimized code on a busy thread.
    new IntersectionObserver((entries) => {
      this.#isVisible = entries[entries.length - 1].isIntersecting;
      this.#scheduleTiming();
    }).observe(this.element);
  }

  /** Aborts the update in progress, and starts another. */
  async refresh(): Promise<void> {
    this.#controller.abort();
    this.#controller = new AbortController();
    const { signal } = this.#controller;
    const steps = new Map<string, TimedFunction>();
    let progress: Status | undefined;
    let hasResult = false;
    let isSlow = false;

    const showProgress = (): void => {
      if (!progress || !isSlow || signal.aborted) return;
      this.#statusBar.show(progress);
      this.element.classList.toggle('stale', !hasResult);
    };
    const finish = (status: Status): void => {
      this.#statusBar.show(status);
      this.element.classList.toggle('stale', !hasResult);
      this.element.removeAttribute('data-busy');
    };
    const cancel = (): void => {
      this.#controller.abort();
      this.#options.onCancel?.();
      finish({ message: 'Stopped.', action: retryAction });
    };
    const retry = (): void => {
      this.#options.onRetry?.();
      this.refresh();
    };
    const retryAction = { label: 'Retry', run: retry };
    const context: UpdateContext = {
      signal,
      reportProgress: (message, fraction, detail) => {
        const action = { label: this.#options.cancelLabel ?? 'Cancel', run: cancel };
        progress = { message, kind: 'busy', fraction, detail, action };
        showProgress();
      },
      clearProgress() {
        progress = undefined;
      },
      showResult: (result, details = []) => {
        signal.throwIfAborted();
        hasResult = true;
        this.#stage.replaceChildren(...result);
        this.#details.replaceChildren(...details);
        this.element.classList.remove('stale');
      },
      showProgram: (program, settings) => this.#codeView.showSource(formatProgram(program, settings)),
      showTimes: (times) => this.#codeView.showTimes(times),
      addTimedStep: (label, step) => steps.set(label, step),
      runStep(label, step) {
        steps.set(label, step);
        return step();
      },
    };

    // Not aria-busy, which would silence the status bar's live regions.
    this.element.setAttribute('data-busy', '');
    this.#untimedSteps.clear();
    const busyTimer = setTimeout(() => {
      isSlow = true;
      showProgress();
    }, BUSY_DELAY_MS);
    try {
      const status = await this.#options.update(context);
      signal.throwIfAborted();
      finish(status);
      this.#untimedSteps = steps;
      this.#scheduleTiming();
    } catch (error) {
      if (signal.aborted) return;
      this.#codeView.showTimes({});
      finish({ ...describeError(error), action: error instanceof InputError ? undefined : retryAction });
    } finally {
      clearTimeout(busyTimer);
    }
  }

  #scheduleTiming(): void {
    clearTimeout(this.#timingTimer);
    this.#timingTimer = window.setTimeout(async () => {
      const steps = this.#untimedSteps;
      if (!this.#isVisible || steps.size === 0) return;
      this.#untimedSteps = new Map();
      const medians = (await sampleInterleaved([...steps.values()], TIMING_OPTIONS)).map(computeMedian);
      this.#codeView.showTimes(Object.fromEntries([...steps.keys()].map((label, index) => [label, medians[index]])));
    }, TIMING_DELAY_MS);
  }
}

function describeError(error: unknown): Status {
  if (error instanceof InputError || error instanceof TransientError) return { kind: 'error', message: error.message };
  console.error(error);
  return { kind: 'error', message: 'This input could not be processed. Retry, or choose a smaller one.' };
}
