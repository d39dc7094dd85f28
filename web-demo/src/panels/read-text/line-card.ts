import { type CtcDecoder, parseVocabulary, type Tensor } from 'tensorlane';
import { Card, type UpdateContext } from '../../ui/card.ts';
import { createButton, createFieldset, createSlider, createTextBox } from '../../ui/controls.ts';
import { h } from '../../ui/dom.ts';
import { InputError } from '../../ui/errors.ts';
import type { Status } from '../../ui/status-bar.ts';
import type { ModelWorker } from '../../workers/model-worker.ts';
import program from './line-example.ts?program';
import { createClassMap, createTokenView, createTranscriptView } from './line-views.ts';
import type { PageLine } from './page-view.ts';
import { createDecoder, cropLine, prepareLine } from './pipeline.ts';
import type { OcrHandlers } from './worker.ts';

interface Selection {
  image: ImageData;
  line: PageLine;
  /** The recognizer's output, which a change of the search options reuses. */
  probs?: Tensor<'float32'>;
}

const EXAMPLES = {
  Hotword: { text: 'Ship to Llanfyllin', blur: 6.5, hotwords: 'Llanfyllin', allow: '' },
  Digits: { text: '4O71 l058 2O6', blur: 3, hotwords: '', allow: '0-9' },
};
const MAX_HYPOTHESIS_COUNT = 3;

/** Expands ranges such as `0-9` and `a-f`. */
function expandRanges(text: string): string {
  return text.replace(/\d-\d|[a-z]-[a-z]|[A-Z]-[A-Z]/g, (range) => {
    const [first, last] = [range.charCodeAt(0), range.charCodeAt(2)];
    if (first >= last) return range;
    return String.fromCharCode(...Array.from({ length: last - first + 1 }, (_, offset) => first + offset));
  });
}

function checkCharacters(label: string, characters: string[], vocabulary: string[]): void {
  const unknown = characters.find((character) => !vocabulary.includes(character));
  if (unknown) throw new InputError(`The model does not know “${unknown}”. Remove it from ${label}.`);
}

/** `onExample` must show the example's text as a new page. */
export function createLineCard(
  worker: ModelWorker<OcrHandlers>,
  onExample: (example: { text: string; blur: number }) => void,
) {
  // Hotwords need a beam of at least 2.
  const beamWidth = createSlider('Beam width', 10, { min: 2, max: 50 });
  const hotwords = createTextBox('Hotwords', '', { placeholder: 'words, with commas' });
  const allow = createTextBox('Allow only', '', { placeholder: 'characters, such as 0-9' });
  let selection: Selection | undefined;
  let decoding: { decoder: CtcDecoder; vocabulary: string[] } | undefined;

  async function update(context: UpdateContext): Promise<Status> {
    const searchOptions = {
      beamWidth: beamWidth.value,
      nBest: Math.min(MAX_HYPOTHESIS_COUNT, beamWidth.value),
      hotwords: hotwords.value.split(/[,，]/).flatMap((word) => word.trim() || []),
      allow: allow.value ? [...new Set(expandRanges(allow.value))] : undefined,
    };
    context.showProgram(program, { lineIndex: selection?.line.index ?? 0, ...searchOptions });
    const selected = selection;
    if (!selected) {
      context.showTimes({});
      return { message: 'Select a line of the page above, or try an example.' };
    }

    const dictionary = await worker.load(context);
    decoding ??= { decoder: createDecoder(dictionary), ...parseVocabulary(dictionary, { format: 'paddleocr' }) };
    const { decoder, vocabulary } = decoding;
    checkCharacters('Hotwords', [...searchOptions.hotwords.join('')], vocabulary);
    checkCharacters('Allow only', searchOptions.allow ?? [], vocabulary);

    const crop = context.runStep('warpImage', () => cropLine(selected.image, selected.line.quad));
    const x = context.runStep('imageToTensor', () => prepareLine(crop));
    context.reportProgress('Reading the line…');
    selected.probs ??= await worker.request('runRecognizer', x, context.signal);
    const { probs } = selected;
    const greedy = context.runStep('greedy', () => decoder.decode(probs));
    const beam = context.runStep('beam search', () => decoder.decode(probs, searchOptions));

    // The frames after these cover the tensor's padding.
    const frameCount = (probs.shape[1] * crop.width * x.transform.scaleX) / x.transform.tensorWidth;
    const transcripts = [createTranscriptView('Greedy', greedy), createTranscriptView('Beam search', beam)];
    context.showResult(
      [h('div', { class: 'transcripts' }, ...transcripts), createTokenView(crop, x, beam.tokens, frameCount)],
      [createClassMap(probs, vocabulary, frameCount)],
    );
    return { message: `Line ${selected.line.index + 1}. The controls apply to its beam search.` };
  }

  const exampleButtons = Object.entries(EXAMPLES).map(([name, example]) =>
    createButton(name, () => {
      onExample(example);
      hotwords.value = example.hotwords;
      allow.value = example.allow;
    }),
  );
  const examples = { element: createFieldset('Examples', h('div', { class: 'row' }, ...exampleButtons)) };
  const card = new Card({ name: 'Selected line', controls: [hotwords, allow, beamWidth, examples], update });
  return {
    card,
    hasSelection: (): boolean => selection !== undefined,
    selectLine(selected: Selection | undefined): void {
      selection = selected;
      card.refresh();
    },
    resetSearch(): void {
      hotwords.value = '';
      allow.value = '';
    },
  };
}
