import type { BenchmarkCase } from '../harness/case.js';
import { FEATURE_CASES } from './audio-features.js';
import { SAMPLE_CASES } from './audio-samples.js';
import { STFT_CASES } from './audio-stft.js';

export default [...SAMPLE_CASES, ...STFT_CASES, ...FEATURE_CASES] satisfies BenchmarkCase[];
