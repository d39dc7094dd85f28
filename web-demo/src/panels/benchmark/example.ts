import { computeMedian, sampleInterleaved } from '../../../../tools/timing.ts';
import { printResult } from '../../programs/print-result.ts';
import { CASES, createInput, TIMING_OPTIONS } from './cases.ts';

for (const { title, shape, runTensorlane, runJavaScript } of CASES) {
  const x = createInput(shape);
  const samples = await sampleInterleaved([() => runTensorlane(x), () => runJavaScript(x)], TIMING_OPTIONS);
  const [tensorlaneMs, javaScriptMs] = samples.map(computeMedian);
  printResult({ title, tensorlaneMs, javaScriptMs });
}
