import { toArray } from 'tensorlane';
import { printResult } from '../../programs/print-result.ts';
import { type BatchSettings, padSequences } from './batch-pipeline.ts';

declare const settings: BatchSettings;

const { values, mask, lengths } = padSequences(settings);
printResult({ values: toArray(values), mask: toArray(mask), lengths: toArray(lengths) });
