import * as library from '../../../dist/index.js';
import { SAMPLES } from '../../support/samples.js';
import { collectResults } from './results.js';

/** What `callEveryExport()` must give everywhere: the results, to the bit, of the build that Jest tests. */
export const EXPECTED = collectResults(library, SAMPLES);
