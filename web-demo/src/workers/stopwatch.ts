import type { Model } from '../programs/load-model.ts';
import type { StepTimes } from '../ui/code-view.ts';

/** Adds up the time of each labelled step. */
export class Stopwatch {
  readonly times: StepTimes = {};

  async timeStep<Result>(label: string, step: () => Result): Promise<Awaited<Result>> {
    const start = performance.now();
    const result = await step();
    this.times[label] = (this.times[label] ?? 0) + performance.now() - start;
    return result;
  }

  wrapModel(label: string, model: Model): Model {
    return (...inputs) => this.timeStep(label, () => model(...inputs));
  }
}
