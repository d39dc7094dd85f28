import * as tensorlane from 'tensorlane';
import type { Data } from '../harness/case.js';
import { createRandomTensor } from '../harness/data.js';

export interface Variant {
  op: string;
  name: string;
  prepare(count: number): { input: { data: ArrayLike<unknown> }; call(): unknown };
}

type Shape = (count: number) => number[];

/** The sizes given, with each 0 replaced by the one side that makes about `count` elements. */
function fitShape(...sizes: number[]): Shape {
  return (count) => {
    const fixed = sizes.reduce((product, size) => product * (size || 1), 1);
    const side = Math.ceil((count / fixed) ** (1 / sizes.filter((size) => !size).length));
    return sizes.map((size) => size || side);
  };
}

/** One variant for each dtype, shape and set of options. `bind` does what is not to be timed. */
export function crossVariants<const Options>(
  op: string,
  dtypes: readonly tensorlane.StoredDType[],
  shapes: number[][],
  optionSets: readonly Options[],
  bind: (x: Data, options: Options) => () => unknown,
): Variant[] {
  return dtypes.flatMap((dtype) =>
    shapes.flatMap((sizes) =>
      optionSets.map((options) => ({
        op,
        name: `${dtype} ${sizes.map((size) => size || 'n').join('×')} ${JSON.stringify(options).replaceAll('"', '')}`,
        prepare(count) {
          const input = createRandomTensor(dtype, fitShape(...sizes)(count));
          return { input, call: bind(input, options) };
        },
      })),
    ),
  );
}

/** {@link crossVariants}, for an export that takes a tensor and options. */
export function crossCalls(
  op: keyof typeof tensorlane,
  dtypes: readonly tensorlane.StoredDType[],
  shapes: number[][],
  optionSets: object[],
): Variant[] {
  const run = Reflect.get(tensorlane, op) as (x: Data, options: object) => unknown;
  return crossVariants(op, dtypes, shapes, optionSets, (x, options) => () => run(x, options));
}
