import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { test } from 'node:test';
import { pcmToMono } from 'tensorlane';
import { denoise } from './denoiser.ts';
import { readWav } from './wav.ts';

const DATA_URL = new URL('../../../shared/data/', import.meta.url);
const MODEL_URL = new URL('gtcrn.onnx', DATA_URL);

const readSamples = (name: string) => pcmToMono(readWav(new URL(name, DATA_URL)).pcm).data;

test('GTCRN between stft and istft reproduces the reference output', {
  skip: !existsSync(MODEL_URL) && 'the GTCRN model is absent',
}, async (context) => {
  const { data } = await denoise(MODEL_URL, readSamples('gtcrn-noisy.wav'));
  const expected = readSamples('gtcrn-enhanced.wav');
  assert.equal(data.length, expected.length);
  const maxError = data.reduce((error, sample, index) => Math.max(error, Math.abs(sample - expected[index])), 0);
  context.diagnostic(`maximum error ${maxError}`);
  assert.ok(maxError <= 1e-4);
});
