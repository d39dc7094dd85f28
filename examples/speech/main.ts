// Prints the speech segments of a WAV file, in seconds: node main.ts recording.wav
import { findSpeechSegments } from './speech-segments.ts';
import { type Recording, readWav } from './wav.ts';

/** The samples per channel that an AudioWorklet receives at a time. */
const CHUNK_LENGTH = 128;

function exitWithError(message: string): never {
  console.error(`speech: ${message}`);
  process.exit(1);
}

function readRecording(path: string): Recording {
  try {
    return readWav(path);
  } catch (error) {
    return exitWithError(`cannot read ${path} as a WAV file: ${(error as Error).message}`);
  }
}

function* splitIntoChunks({ pcm, channelCount }: Recording): Generator<Recording['pcm']> {
  const length = CHUNK_LENGTH * channelCount;
  for (let offset = 0; offset < pcm.length; offset += length) yield pcm.subarray(offset, offset + length);
}

const paths = process.argv.slice(2);
if (paths.length !== 1) exitWithError(`expected 1 argument, the path of a WAV file, received ${paths.length}`);
const recording = readRecording(paths[0]);
const segments = findSpeechSegments(splitIntoChunks(recording), recording.channelCount, recording.sampleRate);
for await (const { start, end } of segments) console.log(`${start.toFixed(2)} ${end.toFixed(2)}`);
