import { melSpectrogram, pad, pcmToMono, powerToDb, resample, slidingWindow, type Tensor, tensor } from 'tensorlane';
import type { Model } from '../../programs/load-model.ts';

export interface SpectrogramSettings {
  frameWidth: number;
  frameStep: number;
  bandCount: number;
}

/** In seconds. */
export interface Segment {
  start: number;
  end: number;
}

export const SAMPLE_RATE = 16000;

/** The browser decodes at the context's sample rate, whatever the file's is. */
export async function decodeAudio(file: Blob): Promise<AudioBuffer> {
  return new OfflineAudioContext(1, 1, 48000).decodeAudioData(await file.arrayBuffer());
}

export function mixToMono(audio: AudioBuffer, maxSeconds = Infinity) {
  const getChannel = (_: unknown, index: number) =>
    audio.getChannelData(index).subarray(0, maxSeconds * audio.sampleRate);
  return pcmToMono(Array.from({ length: audio.numberOfChannels }, getChannel));
}

export function resampleForModel(mono: Tensor<'float32'>, inputRate: number) {
  return resample(mono, { inputRate, outputRate: SAMPLE_RATE });
}

/** `[bands, frames]` in dB, where a full-scale sine wave is near 0 dB. */
export function computeSpectrogram(samples: Tensor<'float32'>, settings: SpectrogramSettings) {
  const framing = { nFft: settings.frameWidth, hopLength: settings.frameStep, center: false };
  const power = melSpectrogram(samples, {
    sampleRate: SAMPLE_RATE,
    nMels: settings.bandCount,
    norm: 'none',
    ...framing,
  });
  return powerToDb(power, { ref: (settings.frameWidth / 4) ** 2, topDb: Infinity });
}

/** Runs Silero VAD, which takes 512 samples at a time after the previous 64, and joins its decisions into segments. */
export async function findSpeech(
  model: Model,
  samples: Tensor<'float32'>,
  onProgress?: (fraction: number) => Promise<void>,
): Promise<Segment[]> {
  const [step, width] = [512, 576];
  const windows = slidingWindow(pad(samples, { pads: [width - step, step - 1] }), { width, step });
  const sampleRate = tensor([SAMPLE_RATE], { dtype: 'int64' });
  let state = tensor(new Float32Array(256), { shape: [2, 1, 128] });
  const segments: Segment[] = [];
  let isSpeech = false;
  for (let index = 0; index < windows.shape[0]; index++) {
    const window = tensor(windows.data.subarray(index * width, (index + 1) * width), { shape: [1, width] });
    const [probability, nextState] = await model(window, state, sampleRate);
    state = nextState;
    isSpeech = probability.data[0] >= (isSpeech ? 0.35 : 0.5);
    if (index % 64 === 0) await onProgress?.(index / windows.shape[0]);
    if (!isSpeech) continue;
    const [start, end] = [index * step, Math.min((index + 1) * step, samples.shape[0])].map((i) => i / SAMPLE_RATE);
    const previous = segments.at(-1);
    // A pause of under 0.2 s does not end a segment.
    if (previous && start - previous.end < 0.2) previous.end = end;
    else segments.push({ start, end });
  }
  return segments.filter(({ start, end }) => end - start >= 0.1);
}
