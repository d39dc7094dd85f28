import { toArray } from 'tensorlane';
import { printResult } from '../../programs/print-result.ts';
import { fillEachDType } from './dtypes-pipeline.ts';

declare const settings: { value: number | bigint };

printResult(Object.fromEntries(fillEachDType(settings.value).map((x) => [x.dtype, String(toArray(x))])));
