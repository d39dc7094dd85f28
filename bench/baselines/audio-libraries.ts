// Each baseline has its own instance of the library, whose memory is collected with it.
import instantiatePffft, { type Pffft } from '@echogarden/pffft-wasm/simd';
import instantiateSpeex from '@echogarden/speex-resampler-wasm/simd';
import type { Baseline } from '../harness/case.js';
import { locate, readBytes } from '../harness/files.js';
import { createLoopBaseline } from './javascript.js';

const SPEEX_QUALITY = 8;
/** Enough zeros to flush the filter. */
const SPEEX_TAIL_LENGTH = 1024;

async function getModuleOptions(path: string): Promise<object> {
  const file = `node_modules/@echogarden/${path}`;
  return { wasmBinary: await readBytes(file), locateFile: () => locate(file) };
}

/** The SpeexDSP resampler with SIMD, fed `chunkLength` samples at a time. Its filter differs, so use band-limited input. */
export async function createSpeexBaseline(
  samples: Float32Array,
  inputRate: number,
  outputRate: number,
  chunkLength = 16384,
): Promise<Baseline> {
  const speex = await instantiateSpeex(await getModuleOptions('speex-resampler-wasm/wasm/speex-resampler-simd.wasm'));
  const outputLength = Math.ceil((samples.length * outputRate) / inputRate);
  const lengths = speex._malloc(8);
  const input = speex._malloc(4 * Math.max(chunkLength, SPEEX_TAIL_LENGTH));
  const output = speex._malloc(4 * outputLength);
  const state = speex._speex_resampler_init(1, inputRate, outputRate, SPEEX_QUALITY, lengths);
  const { HEAPF32, HEAPU32 } = speex;
  const chunks = Array.from({ length: Math.ceil(samples.length / chunkLength) }, (_, i) =>
    samples.subarray(i * chunkLength, (i + 1) * chunkLength),
  );
  chunks.push(new Float32Array(SPEEX_TAIL_LENGTH));

  function run(result: Float32Array): Float32Array {
    speex._speex_resampler_reset_mem(state);
    speex._speex_resampler_skip_zeros(state);
    let writtenCount = 0;
    for (const chunk of chunks) {
      HEAPF32.set(chunk, input >> 2);
      HEAPU32[lengths >> 2] = chunk.length;
      HEAPU32[(lengths >> 2) + 1] = outputLength - writtenCount;
      speex._speex_resampler_process_float(state, 0, input, lengths, output, lengths + 4);
      const count = HEAPU32[(lengths >> 2) + 1];
      result.set(HEAPF32.subarray(output >> 2, (output >> 2) + count), writtenCount);
      writtenCount += count;
    }
    return result;
  }
  const out = new Float32Array(outputLength);
  return {
    name: 'SpeexDSP',
    run: () => run(new Float32Array(outputLength)),
    runWithOut: () => run(out),
    getValues: () => run(out),
    tolerance: 1e-2,
    outliers: 0.02,
  };
}

/** A PFFFT setup with its buffers, as indices into `HEAPF32`, and the periodic Hann window. */
async function createPffftPlan(nFft: number, hopLength: number) {
  const pffft: Pffft = await instantiatePffft(await getModuleOptions('pffft-wasm/dist/simd/pffft.wasm'));
  const [input, output, work] = [0, 1, 2].map(() => pffft._pffft_aligned_malloc(4 * nFft) >> 2);
  const setup = pffft._pffft_new_setup(nFft, 0);
  return {
    hopLength,
    window: Float32Array.from({ length: nFft }, (_, i) => Math.sin((Math.PI * i) / nFft) ** 2),
    input: pffft.HEAPF32.subarray(input, input + nFft),
    output: pffft.HEAPF32.subarray(output, output + nFft),
    transform: (direction: number) => pffft._pffft_transform_ordered(setup, 4 * input, 4 * output, 4 * work, direction),
  };
}

type PffftPlan = Awaited<ReturnType<typeof createPffftPlan>>;

/** Without `center`. The result stays in PFFFT's own layout, `[frames, nFft]`, which spares it a transposition. */
function computeStft(samples: Float32Array, plan: PffftPlan, out?: Float32Array): Float32Array {
  const { hopLength, window, input, output, transform } = plan;
  const nFft = window.length;
  const frameCount = 1 + Math.floor((samples.length - nFft) / hopLength);
  const spectrum = out ?? new Float32Array(frameCount * nFft);
  for (let frame = 0; frame < frameCount; frame++) {
    for (let i = 0, start = frame * hopLength; i < nFft; i++) input[i] = samples[start + i] * window[i];
    transform(0);
    spectrum.set(output, frame * nFft);
  }
  return spectrum;
}

/** With `center`, from PFFFT's own layout, and with the reciprocal of the window envelope computed in advance. */
function computeIstft(spectrum: Float32Array, gains: Float32Array, plan: PffftPlan, out?: Float32Array): Float32Array {
  const { hopLength, window, input, output, transform } = plan;
  const nFft = window.length;
  const samples = out?.fill(0) ?? new Float32Array(gains.length);
  for (let offset = 0, start = -nFft / 2; offset < spectrum.length; offset += nFft, start += hopLength) {
    input.set(spectrum.subarray(offset, offset + nFft));
    transform(1);
    const end = Math.min(nFft, samples.length - start);
    for (let i = Math.max(0, -start); i < end; i++) samples[start + i] += output[i] * window[i];
  }
  for (let i = 0; i < samples.length; i++) samples[i] *= gains[i];
  return samples;
}

/** Calls visit with the index of each value in PFFFT's layout, and its index in `[bins, frames, 2]`. */
function forEachPackedValue(
  nFft: number,
  frameCount: number,
  visit: (packedIndex: number, index: number) => void,
): void {
  for (let frame = 0; frame < frameCount; frame++) {
    for (let i = 0; i < nFft; i++) {
      // The Nyquist bin takes the slot of the DC bin's imaginary part.
      const [bin, part] = i === 1 ? [nFft / 2, 0] : [i >> 1, i & 1];
      visit(frame * nFft + i, 2 * (bin * frameCount + frame) + part);
    }
  }
}

/** PFFFT with SIMD and a JavaScript window loop. */
export async function createPffftStftBaseline(
  samples: Float32Array,
  nFft: number,
  hopLength: number,
): Promise<Baseline> {
  const getValues = (packed: Float32Array): Float32Array => {
    const frameCount = packed.length / nFft;
    const spectrum = new Float32Array((nFft + 2) * frameCount);
    forEachPackedValue(nFft, frameCount, (packedIndex, index) => {
      spectrum[index] = packed[packedIndex];
    });
    return spectrum;
  };
  const plan = await createPffftPlan(nFft, hopLength);
  return { ...createLoopBaseline(computeStft, [samples, plan], { getValues, tolerance: 1e-4 }), name: 'PFFFT' };
}

/** PFFFT with SIMD and a JavaScript overlap-add loop. */
export async function createPffftIstftBaseline(
  spectrum: Float32Array,
  nFft: number,
  hopLength: number,
): Promise<Baseline> {
  const plan = await createPffftPlan(nFft, hopLength);
  const frameCount = spectrum.length / (nFft + 2);
  const packed = new Float32Array(frameCount * nFft);
  const envelope = new Float32Array((frameCount - 1) * hopLength + nFft);
  forEachPackedValue(nFft, frameCount, (packedIndex, index) => {
    packed[packedIndex] = spectrum[index];
    const sample = packedIndex % nFft;
    envelope[Math.floor(packedIndex / nFft) * hopLength + sample] += plan.window[sample] ** 2;
  });
  const gains = envelope.subarray(nFft / 2, -nFft / 2).map((sum) => 1 / (nFft * sum));
  return { ...createLoopBaseline(computeIstft, [packed, gains, plan], { tolerance: 1e-4 }), name: 'PFFFT' };
}
