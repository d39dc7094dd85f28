// Compares random cases with onnxruntime-web. Options: `--cases N` per family, `--seed N`.
import { parseArgs } from 'node:util';
import { crosscheckPooling } from './pooling.js';
import { crosscheckQuantization } from './quantization.js';

const { values: flags } = parseArgs({
  options: { cases: { type: 'string', default: '12000' }, seed: { type: 'string', default: '1' } },
});
const [caseCount, seed] = [flags.cases, flags.seed].map(Number);

console.log('pooling', await crosscheckPooling(caseCount, seed));
console.log('quantization', await crosscheckQuantization(caseCount, seed));
