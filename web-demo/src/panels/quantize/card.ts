import { type LoadedImage, loadImageFile } from '../../media/files.ts';
import { drawLandscape } from '../../media/landscape.ts';
import { Card, type UpdateContext } from '../../ui/card.ts';
import { createHint, createRadioGroup, createSlider } from '../../ui/controls.ts';
import { createFigure, h } from '../../ui/dom.ts';
import { formatBytes, formatNumber, formatTensorType } from '../../ui/format.ts';
import { drawRgbTensor } from '../../ui/images.ts';
import { MediaInput } from '../../ui/media-input.ts';
import { drawWaveform } from '../../ui/plots.ts';
import type { Status } from '../../ui/status-bar.ts';
import program from './example.ts?program';
import { createErrorHistogram } from './histogram.ts';
import { computeMaxError, createDampedSine, DTYPES, prepareImage, runRoundTrip } from './pipeline.ts';

export function createQuantizeCard(): Card {
  const inputKind = createRadioGroup('Input', ['image', 'signal']);
  const limit = createSlider('Range, ±', 1.1, { min: 0.05, max: 4, step: 0.05 });
  const imageInput = new MediaInput<LoadedImage>({
    label: 'Image',
    accept: 'image/*',
    sampleName: 'Sample landscape',
    loadSample: () => ({ image: drawLandscape() }),
    loadFile: loadImageFile,
    onChange() {
      inputKind.value = 'image';
      card.refresh();
    },
  });

  async function update(context: UpdateContext): Promise<Status> {
    const settings = { input: inputKind.value, limit: limit.value };
    context.showProgram(program, settings);
    const image = settings.input === 'image' ? (await imageInput.read(context)).image : undefined;
    const x = image ? context.runStep('imageToTensor', () => prepareImage(image)) : createDampedSine();
    const results = DTYPES.map((dtype) => {
      const result = context.runStep(dtype, () => runRoundTrip(x, dtype, settings.limit));
      return { dtype, ...result, maxError: computeMaxError(x.data, result.restored.data) };
    });
    const bound = Math.max(...results.map(({ maxError }) => maxError));
    const figures = results.map(({ dtype, quantized, restored, maxError }) => {
      const description = `The ${settings.input} restored from ${dtype}`;
      return createFigure(
        dtype,
        formatBytes(quantized.data.byteLength),
        image ? drawRgbTensor(restored, [-1, 1], description) : drawWaveform(restored.data, description),
        h('p', { class: 'max-error' }, 'Errors up to ', h('b', {}, formatNumber(maxError, 2))),
        createErrorHistogram(x.data, restored.data, bound),
      );
    });
    context.showResult([h('div', { class: 'quantized-results' }, ...figures)]);
    const resizeNote = image && image.width !== x.shape[2] ? `, resized from ${image.width} × ${image.height}` : '';
    return { message: `The input is ${formatTensorType(x)}, ${formatBytes(x.data.byteLength)}${resizeNote}.` };
  }

  const hint = createHint('The three histograms share both axes. Bar heights are on a square-root scale.');
  const card = new Card({ name: 'Quantize', controls: [limit, inputKind, imageInput, hint], update });
  imageInput.acceptDrops(card.element);
  return card;
}
