import type { Baseline, Values } from '../harness/case.js';

let copyCount = 0;

interface LoopOptions<Result> extends Pick<Baseline, 'expected' | 'tolerance' | 'outliers'> {
  /** Converts its result to tensorlane's layout, untimed. Default: the result itself. */
  getValues?(result: Result): Values;
}

/**
 * A newly compiled copy of a function, so that the optimizer sees one type of array, as it would in a user's program.
 * It may use only its arguments and globals.
 */
export function recompileFunction<Loop>(loop: Loop): Loop {
  return new Function(`return ${loop} // ${copyCount++}`)();
}

/**
 * A JavaScript loop or built-in. For an op that takes `out`, `loop` has one more parameter after `args`: an earlier
 * result to overwrite, which defaults to a new array, as in `function halve(x, y = new Float32Array(x.length))`.
 */
export function createLoopBaseline<Args extends unknown[], Result>(
  loop: (...args: NoInfer<Args>) => Result,
  args: [...Args],
  { getValues = (result) => result as Values, ...check }: LoopOptions<Result> = {},
): Baseline {
  const copy = recompileFunction(loop) as (...args: unknown[]) => Result;
  const run = copy.bind(undefined, ...args);
  const out = run();
  return {
    name: 'JavaScript',
    run,
    runWithOut: copy.bind(undefined, ...args, out),
    getValues: () => getValues(run()),
    ...check,
  };
}
