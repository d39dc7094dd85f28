import { formatTable } from '../../tools/markdown-table.ts';
import { findArrays } from '../harness/data.js';
import { timeInterleaved } from '../harness/timing.js';
import { TASK_VARIANTS } from './task-variants.js';
import { VARIANTS } from './variants.js';

/** A small call, a usual one, and ten times that. */
const ELEMENT_COUNTS = [2000, 100_000, 1_000_000];

/**
 * Times the variants whose op and name match `filter`, and returns a table, worst scaling first. A variant's elements
 * are those of its input or its largest result, whichever are more.
 */
export async function runSweep(filter: string, report: (line: string) => void): Promise<string> {
  const pattern = new RegExp(filter, 'i');
  const variants = [...VARIANTS, ...TASK_VARIANTS].filter(({ op, name }) => pattern.test(`${op} ${name}`));
  const results: { op: string; name: string; nanoseconds: number[] }[] = [];
  for (const { op, name, prepare } of variants) {
    if (op !== results.at(-1)?.op) report(op);
    const workloads = ELEMENT_COUNTS.map(prepare);
    const times = await timeInterleaved(
      workloads.map(({ call }) => call),
      true,
    );
    const nanoseconds = workloads.map(({ input, call }, index) => {
      const elementCount = Math.max(input.data.length, ...findArrays(call()).map(({ length }) => length));
      return (1000 * times[index]) / elementCount;
    });
    results.push({ op, name, nanoseconds });
  }
  const rows = results
    .map(({ op, name, nanoseconds }) => {
      const [, usual, large] = nanoseconds;
      const best = Math.min(...results.filter((other) => other.op === op).map((other) => other.nanoseconds[1]));
      return { name: `${op} ${name}`, values: [...nanoseconds, usual / best, large / usual], growth: large / usual };
    })
    .sort((a, b) => b.growth - a.growth)
    .map(({ name, values }) => [name, ...values.map((value) => value.toFixed(2))]);
  const sizeHeaders = ELEMENT_COUNTS.map((count) => `ns per element at ${count}`);
  return formatTable(['variant', ...sizeHeaders, "times the op's best", 'growth at 10×'], rows);
}
