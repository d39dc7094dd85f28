import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import wavefile from 'wavefile';
import { readWav } from './wav.ts';

/** LibriVox speech at 16 kHz, from Debian's pocketsphinx-testdata. */
const CLIP_PATHS = ['0880', '0930'].map(
  (id) => `/usr/share/pocketsphinx/test/data/librivox/sense_and_sensibility_01_austen_64kb-${id}.wav`,
);
const CLIP_RATE = 16000;
const GAP_SECONDS = 2;
/** Each clip starts and ends with a short pause. */
const MAX_PAUSE_SECONDS = 0.5;

/** Writes the clips between gaps as 48 kHz stereo, each in a different channel, and returns their times. */
function writeRecording(path: string): { start: number; end: number }[] {
  const clips = CLIP_PATHS.map((clipPath) => readWav(clipPath).pcm);
  const gapLength = GAP_SECONDS * CLIP_RATE;
  const length = clips.reduce((sum, clip) => sum + clip.length + gapLength, gapLength);
  const channels = clips.map(() => new Int16Array(length));
  let offset = 0;
  const times = clips.map((clip, index) => {
    channels[index].set(clip, offset + gapLength);
    offset += gapLength + clip.length;
    return { start: (offset - clip.length) / CLIP_RATE, end: offset / CLIP_RATE };
  });
  const wav = new wavefile.WaveFile();
  wav.fromScratch(channels.length, CLIP_RATE, '16', channels);
  wav.toSampleRate(48000);
  writeFileSync(path, wav.toBuffer());
  return times;
}

test('prints one segment per utterance of a 48 kHz stereo recording', {
  skip: !existsSync(CLIP_PATHS[0]) && 'pocketsphinx-testdata is not installed',
}, (context) => {
  using directory = mkdtempDisposableSync(join(tmpdir(), 'tensorlane-speech-'));
  const path = join(directory.path, 'recording.wav');
  const clipTimes = writeRecording(path);
  const output = execFileSync(process.execPath, [join(import.meta.dirname, 'main.ts'), path], { encoding: 'utf8' });
  const lines = output.trim().split('\n');
  context.diagnostic(`segments ${lines.join(', ')} for clips ${JSON.stringify(clipTimes)}`);
  assert.equal(lines.length, clipTimes.length);
  for (const [index, clip] of clipTimes.entries()) {
    const [start, end] = lines[index].split(' ').map(Number);
    assert.ok(Math.abs(start - clip.start) < MAX_PAUSE_SECONDS && Math.abs(end - clip.end) < MAX_PAUSE_SECONDS);
  }
});
