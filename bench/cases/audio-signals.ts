// The inputs and the stream driver that the audio cases share.
import { type AudioStream, type Tensor, tensor } from 'tensorlane';
import type { Baseline } from '../harness/case.js';
import { createRandomTensor } from '../harness/data.js';

/** The render quantum of Web Audio. */
export const CHUNK_LENGTH = 128;

/** A stream may take up to three times as long as the one-call op. */
export const STREAM_TARGET = { ratio: 1 / 3, baseline: 'one call' };

export function createNoise(seconds: number, sampleRate: number, peak = 1): Tensor<'float32'> {
  return createRandomTensor('float32', [Math.round(seconds * sampleRate)], [-peak, peak]);
}

/** Two tones that are in the passband of every resampler. */
export function createTones(seconds: number, sampleRate: number): Tensor<'float32'> {
  const getSample = (time: number) => 0.5 * Math.sin(2000 * time) + 0.3 * Math.sin(9000 * time);
  return tensor(Float32Array.from({ length: Math.round(seconds * sampleRate) }, (_, i) => getSample(i / sampleRate)));
}

/** Returns a function that pushes `samples` in chunks with a reused `out`, and collects `resultLength` values. */
export function createStreamDriver(
  stream: AudioStream,
  samples: Float32Array,
  resultLength: number,
): () => Float32Array {
  const chunks = Array.from({ length: Math.ceil(samples.length / CHUNK_LENGTH) }, (_, i) =>
    samples.subarray(i * CHUNK_LENGTH, (i + 1) * CHUNK_LENGTH),
  );
  const options = { out: new Float32Array(1024) };
  const values = new Float32Array(resultLength);
  return () => {
    let offset = 0;
    for (const chunk of chunks) {
      const { data } = stream.push(chunk, options);
      values.set(data, offset);
      offset += data.length;
    }
    values.set(stream.flush(options).data, offset);
    return values;
  };
}

/** The one-call op with a reused `out`, as the baseline of its stream. */
export function createOneCallBaseline(call: (out?: Float32Array) => Tensor<'float32'>): Baseline {
  const { data } = call();
  return { name: STREAM_TARGET.baseline, run: () => call(data), getValues: () => call().data };
}
