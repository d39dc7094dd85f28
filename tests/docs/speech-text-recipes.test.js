import { resample } from 'tensorlane';
import { expectTensor } from '../support/values.js';
import { createOutput, createSession, testRecipes } from './recipes.js';

const createTone = (length) => new Float32Array(length).map((_, i) => Math.sin(i / 10));
const createFrames = (ids, classCount, best, other) =>
  createOutput([1, ids.length, classCount], (i) => (i % classCount === ids[Math.floor(i / classCount)] ? best : other));

testRecipes('speech-text', {
  async 'Whisper from a file'(runRecipe) {
    const length = 31 * 8000;
    const channels = [new Float32Array(length), createTone(length).fill(0, 0, 30.5 * 8000)];
    const audio = { numberOfChannels: 2, sampleRate: 8000, getChannelData: (channel) => channels[channel] };
    const session = createSession(['input_features'], { last_hidden_state: createOutput([1], [7]) });
    const { encoded } = await runRecipe({ audio, session }, 'encoded');
    expect(encoded).toHaveLength(2);
    expectTensor(session.inputs[0], 'float32', [1, 80, 3000], Array(240000).fill(-1.5), { atol: 1e-5 });
    expect(session.inputs[1].data.some((value) => value > 1)).toBe(true);
  },

  async 'Microphone in an AudioWorklet'(runRecipe) {
    const messages = [];
    let processor;
    await runRecipe({
      sampleRate: 48000,
      AudioWorkletProcessor: class {
        port = { postMessage: (data) => messages.push(...data) };
      },
      registerProcessor(_name, Processor) {
        processor = new Processor();
      },
    });
    const tone = createTone(128 * 30);
    processor.process([[]]);
    for (let start = 0; start < tone.length; start += 128) {
      processor.process([[tone.subarray(start, start + 128), tone.subarray(start, start + 128)]]);
    }
    const { data } = resample(tone, { inputRate: 48000, outputRate: 16000 });
    expect(messages).toEqual([...data.subarray(0, 576), ...data.subarray(512, 1088)]);
  },

  async 'wav2vec2 with a language model'(runRecipe) {
    const session = createSession(['input_values'], { logits: createFrames([2, 0, 1, 3, 3], 6, 9, -1) });
    const variables = {
      session,
      config: { feature_extractor_type: 'Wav2Vec2FeatureExtractor' },
      samples: Float32Array.of(1, 5, 1, 5),
      vocabJson: '{ "<pad>": 0, "|": 1, "A": 2, "B": 3 }',
      arpa: '\\data\\\nngram 1=4\n\n\\1-grams:\n-1 <s>\n-1 </s>\n-1 A\n-1 B\n\n\\end\\\n',
    };
    const { text, times } = await runRecipe(variables, 'text, times');
    expectTensor(session.inputs[0], 'float32', [1, 4], [-1, 1, -1, 1], { atol: 1e-6 });
    expect(text).toBe('A B');
    expect(times).toEqual([
      { text: 'A', start: 0, end: 0.02 },
      { text: 'B', start: 0.06, end: 0.1 },
    ]);
  },

  async 'Zipformer CTC'(runRecipe) {
    const session = createSession(['x', 'x_lens'], { log_probs: createFrames([1, 0, 2], 3, -0.01, -6) });
    const tokensTxt = '<blk> 0\n▁HE 1\nLLO 2\n#0 3\n#1 4\n';
    const { text } = await runRecipe({ session, samples: createTone(1600), tokensTxt }, 'text');
    expect([text, session.inputs[0].shape]).toEqual(['HELLO', [1, 10, 80]]);
  },

  async Denoiser(runRecipe) {
    const session = createSession(['mix', 'conv_cache', 'tra_cache', 'inter_cache'], ({ mix, ...caches }) => ({
      enh: createOutput(mix.dims, (i) => mix.data[i] / 2),
      ...Object.fromEntries(Object.entries(caches).map(([name, cache]) => [`${name}_out`, cache])),
    }));
    const samples = createTone(2000);
    const { enhanced } = await runRecipe({ session, samples }, 'enhanced');
    expect(session.inputs[0].shape).toEqual([1, 257, 1, 2]);
    expectTensor(
      enhanced,
      'float32',
      [2000],
      samples.map((sample) => sample / 2),
      { atol: 1e-5 },
    );
  },

  async 'Token sampling'(runRecipe) {
    // Each step is certain of the id that follows its input.
    const session = createSession(['input_ids'], ({ input_ids: { data } }) => ({
      logits: createFrames(
        Array.from(data, (id) => Number(id) + 1),
        8,
        30,
        0,
      ),
    }));
    const { history } = await runRecipe({ session, promptIds: [0, 2], endId: 5 }, 'history');
    expect(history).toEqual([0, 2, 3, 4, 5]);
  },

  async 'Semantic search'(runRecipe) {
    // A token's hidden state is its one-hot vector.
    const session = createSession(['input_ids', 'attention_mask'], ({ input_ids: { data, dims } }) => ({
      last_hidden_state: createOutput([...dims, 4], (i) => +(i % 4 === Number(data[i >> 2]))),
    }));
    const variables = { session, documents: [[1, 1, 3], [2], [2, 3]], query: [2] };
    const { scores, indices } = await runRecipe(variables, 'scores, indices');
    expect([...indices.data]).toEqual([1, 2, 0]);
    expectTensor(scores, 'float32', [1, 3], [1, Math.SQRT1_2, 0], { atol: 1e-6 });
  },
});
