import { createResampleStream, pcmToMono, resample } from 'tensorlane';
import { createSpeexBaseline } from '../baselines/audio-libraries.js';
import { downmixInterleaved, downmixStereo } from '../baselines/audio-loops.js';
import { createLoopBaseline } from '../baselines/javascript.js';
import { type BenchmarkCase, defineCase } from '../harness/case.js';
import { createRandomTensor } from '../harness/data.js';
import {
  CHUNK_LENGTH,
  createOneCallBaseline,
  createStreamDriver,
  createTones,
  STREAM_TARGET,
} from './audio-signals.js';

function createInterleavedCase(dtype: 'int16' | 'float32', frameCount: number, channelCount: number): BenchmarkCase {
  return defineCase(`pcmToMono ${dtype} ${frameCount}×${channelCount}, interleaved`, 'prePostProcessing', () => {
    const peak = dtype === 'int16' ? 32768 : 1;
    const pcm = createRandomTensor(dtype, [frameCount * channelCount], [-peak, peak]);
    return {
      inputs: [pcm],
      run: ([input], out) => pcmToMono(input, { channelCount, out }),
      baselines: [createLoopBaseline(downmixInterleaved, [pcm.data, channelCount, 1 / peak], { tolerance: 1e-6 })],
    };
  });
}

function createPlanarCase(frameCount: number): BenchmarkCase {
  return defineCase(
    `pcmToMono float32 2×${frameCount}, planar`,
    frameCount < 2048 ? 'small' : 'prePostProcessing',
    () => {
      const [left, right] = [1, 2].map((seed) => createRandomTensor('float32', [frameCount], [-1, 1], seed));
      return {
        inputs: [left, right],
        run: (inputs, out) => pcmToMono([inputs[0].data, inputs[1].data], { out }),
        baselines: [createLoopBaseline(downmixStereo, [left.data, right.data])],
      };
    },
  );
}

function createResampleCase(seconds: number, inputRate: number, outputRate: number): BenchmarkCase {
  return defineCase(`resample ${seconds} s, ${inputRate} to ${outputRate} Hz`, 'prePostProcessing', () => {
    const x = createTones(seconds, inputRate);
    return {
      inputs: [x],
      run: ([input], out) => resample(input, { inputRate, outputRate, out }),
      baselines: [createSpeexBaseline(x.data, inputRate, outputRate)],
    };
  });
}

function createStreamCase(inputRate: number, baseline: 'speex' | 'oneCall'): BenchmarkCase {
  const isPeer = baseline === 'speex';
  const rates = { inputRate, outputRate: 16000 };
  return defineCase(
    `createResampleStream 1 s, ${inputRate} to 16000 Hz, chunks of ${CHUNK_LENGTH}${isPeer ? '' : ', against one call'}`,
    isPeer ? 'small' : 'unrepresentative',
    () => {
      const x = createTones(1, inputRate);
      return {
        inputs: [x],
        run: createStreamDriver(createResampleStream(rates), x.data, 16000),
        takesOut: false,
        getValues: (values) => values,
        baselines: [
          isPeer
            ? createSpeexBaseline(x.data, inputRate, 16000, CHUNK_LENGTH)
            : createOneCallBaseline((out) => resample(x, { ...rates, out })),
        ],
      };
    },
    isPeer ? undefined : STREAM_TARGET,
  );
}

export const SAMPLE_CASES = [
  createInterleavedCase('int16', 160000, 1),
  createInterleavedCase('int16', 441000, 2),
  createInterleavedCase('int16', 48000, 6),
  createInterleavedCase('float32', 48000, 2),
  createPlanarCase(480000),
  createPlanarCase(CHUNK_LENGTH),
  createResampleCase(5, 48000, 16000),
  createResampleCase(2, 44100, 16000),
  createResampleCase(5, 8000, 16000),
  createResampleCase(1, 44100, 48000),
  createResampleCase(1, 16000, 44100),
  createResampleCase(1, 44101, 16000),
  createStreamCase(48000, 'speex'),
  createStreamCase(44100, 'speex'),
  createStreamCase(48000, 'oneCall'),
  createStreamCase(44100, 'oneCall'),
];
