import { formatImageSize, loadImageFile } from '../../media/files.ts';
import { Card, type UpdateContext } from '../../ui/card.ts';
import { createHint, createSlider, createTextBox } from '../../ui/controls.ts';
import { formatCount } from '../../ui/format.ts';
import { MediaInput } from '../../ui/media-input.ts';
import type { Status } from '../../ui/status-bar.ts';
import { ModelWorker } from '../../workers/model-worker.ts';
import { createLineCard } from './line-card.ts';
import { LOW_CONFIDENCE } from './line-views.ts';
import program from './page-example.ts?program';
import { PageView } from './page-view.ts';
import { blurImage, drawSamplePage, drawTypedPage, type Page } from './pages.ts';
import type { TextLine } from './pipeline.ts';
import type { OcrHandlers } from './worker.ts';

const SCRIPTS_NOTE =
  'The model knows Simplified Chinese, English and digits. It misreads other scripts, such as Cyrillic, Arabic and ' +
  'Korean, and most accented letters.';

function summarizeLines(lines: TextLine[]): Status {
  if (lines.length === 0) return { kind: 'warning', message: 'No text was found. Try a sharper or closer image.' };
  const message = `Read ${formatCount(lines.length, 'line')}.`;
  const uncertainCount = lines.filter(({ confidence }) => confidence < LOW_CONFIDENCE).length;
  if (uncertainCount === 0) return { message: `${message} Select one to see how it was decoded.` };
  return { kind: 'warning', message: `${message} Low confidence in ${uncertainCount}, marked “?”.` };
}

/** The card that reads a page, and the card that decodes its selected line. */
export function createReadTextCards(): Card[] {
  const worker = new ModelWorker<OcrHandlers>(
    () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
    'the PP-OCRv4 models',
    DOWNLOAD_BYTES.readText,
  );
  const typedText = createTextBox('Or type a text', '', { rowCount: 2 });
  const blur = createSlider('Blur', 0, { min: 0, max: 10, step: 0.5 });
  let isTyping = false;
  let isExample = false;

  const input = new MediaInput<Page>({
    label: 'Image',
    accept: 'image/*',
    sampleName: 'Sample receipt',
    loadSample: drawSamplePage,
    loadFile: loadImageFile,
    onChange() {
      // Settings for the previous page must not affect this one, except while the visitor edits their own text.
      if (!isTyping) typedText.value = '';
      if (!isTyping || isExample) {
        blur.value = 0;
        lineCard.resetSearch();
      }
      isExample = false;
      worker.isRequested = true;
      card.refresh();
    },
  });

  function selectTypedText(): void {
    const text = typedText.value;
    isTyping = true;
    input.select('Typed text', () => drawTypedPage(text));
    isTyping = false;
  }

  const lineCard = createLineCard(worker, (example) => {
    typedText.value = example.text;
    selectTypedText();
    blur.value = example.blur;
    isExample = true;
  });

  async function update(context: UpdateContext): Promise<Status> {
    context.showProgram(program);
    lineCard.selectLine(undefined);
    const page = await input.read(context);
    const image = blurImage(page.image, blur.value);
    const view = new PageView(image, formatImageSize(page), (line) => lineCard.selectLine({ image, line }));
    context.showResult([view.element]);
    if (!worker.isRequested) return worker.createPrompt('Read this page', () => card.refresh());

    await worker.load(context);
    context.reportProgress('Finding the lines…');
    const times = await worker.request('readPage', { image, quads: page.quads }, context.signal, (progress) => {
      const { line, index, lineCount } = progress;
      context.reportProgress('Reading the lines…', (index + 1) / lineCount, `${index + 1} of ${lineCount}`);
      if (line.text) view.addLine({ ...line, index });
    });
    context.showTimes(times);
    if (view.lines.length > 0 && !lineCard.hasSelection()) view.selectLine(view.lines[0]);
    return summarizeLines(view.lines);
  }

  const controls = [input, typedText, blur, createHint(SCRIPTS_NOTE)];
  const card = new Card({ name: 'Read text', controls, update, ...worker.cardOptions });
  input.acceptDrops(card.element);
  typedText.element.addEventListener('input', (event) => {
    event.stopPropagation();
    selectTypedText();
  });
  document.addEventListener('paste', ({ clipboardData, target }) => {
    if (!clipboardData?.files.length) return;
    // Office programs copy an image of their text along with the text.
    if (clipboardData.getData('text') && target instanceof Element && target.matches('input, textarea')) return;
    input.selectFile(clipboardData.files[0]);
    card.element.scrollIntoView({ block: 'nearest' });
  });
  return [card, lineCard.card];
}
