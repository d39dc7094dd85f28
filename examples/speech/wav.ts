import { readFileSync } from 'node:fs';
import wavefile from 'wavefile';

/** Interleaved PCM. */
export interface Recording {
  pcm: Int16Array | Float32Array;
  channelCount: number;
  sampleRate: number;
}

export function readWav(path: string | URL): Recording {
  const wav = new wavefile.WaveFile(readFileSync(path));
  const isInt16 = wav.bitDepth === '16';
  if (!isInt16) wav.toBitDepth('32f');
  const { numChannels, sampleRate } = wav.fmt as { numChannels: number; sampleRate: number };
  // The declarations ignore the class argument.
  const pcm = wav.getSamples(true, isInt16 ? Int16Array : Float32Array) as unknown as Recording['pcm'];
  return { pcm, channelCount: numChannels, sampleRate };
}
