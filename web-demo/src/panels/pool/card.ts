import { formatImageSize, type LoadedImage, loadImageFile } from '../../media/files.ts';
import { drawLandscape } from '../../media/landscape.ts';
import { Card, type UpdateContext } from '../../ui/card.ts';
import { createRadioGroup, createSlider } from '../../ui/controls.ts';
import { createFigure, h } from '../../ui/dom.ts';
import { InputError } from '../../ui/errors.ts';
import { formatTensorType } from '../../ui/format.ts';
import { drawRgbTensor } from '../../ui/images.ts';
import { MediaInput } from '../../ui/media-input.ts';
import type { Status } from '../../ui/status-bar.ts';
import program from './example.ts?program';
import { createNumberGrids, getWindowExtent } from './number-grid.ts';
import { poolTensor, prepareImage } from './pipeline.ts';

const MAX_PADDING = 3;

export function createPoolCard(): Card {
  const op = createRadioGroup('Op', ['max', 'average']);
  const kernel = createSlider('Kernel', 3, { min: 1, max: 7 });
  const stride = createSlider('Stride', 2, { min: 1, max: 6 });
  const padding = createSlider('Padding', 1, { min: 0, max: MAX_PADDING });
  const dilation = createSlider('Dilation', 1, { min: 1, max: 3 });
  const input = new MediaInput<LoadedImage>({
    label: 'Image',
    accept: 'image/*',
    sampleName: 'Sample landscape',
    loadSample: () => ({ image: drawLandscape() }),
    loadFile: loadImageFile,
    onChange: () => card.refresh(),
  });

  async function update(context: UpdateContext): Promise<Status> {
    const extent = getWindowExtent({ kernel: kernel.value, dilation: dilation.value });
    // With more padding, a window would contain nothing else.
    padding.setMax(Math.min(MAX_PADDING, extent - 1));
    const settings = {
      op: op.value,
      kernel: kernel.value,
      stride: stride.value,
      padding: padding.value,
      dilation: dilation.value,
    };
    context.showProgram(program, settings);
    const loaded = await input.read(context);
    const x = context.runStep('imageToTensor', () => prepareImage(loaded.image));
    const [, height, width] = x.shape;
    const shortEdge = Math.min(width, height);
    if (extent > shortEdge + 2 * settings.padding || (extent > 1 && settings.dilation > shortEdge)) {
      throw new InputError(`The window does not fit a ${width} × ${height} image. Lower Kernel or Dilation.`);
    }
    const pooled = context.runStep(`${settings.op}Pool`, () => poolTensor(x, settings));
    const figures = [
      createFigure('Image', formatTensorType(x), drawRgbTensor(x, [0, 1], 'The image')),
      createFigure('Pooled image', formatTensorType(pooled), drawRgbTensor(pooled, [0, 1], 'The pooled image')),
    ];
    context.showResult([h('div', { class: 'pair' }, ...figures)], [createNumberGrids(settings)]);
    const resizeNote = width === loaded.image.width ? '' : `, resized to ${width} × ${height},`;
    return { message: `${formatImageSize(loaded)}${resizeNote} pools to ${pooled.shape[2]} × ${pooled.shape[1]}.` };
  }

  const card = new Card({ name: 'Pool', controls: [op, kernel, stride, padding, dilation, input], update });
  input.acceptDrops(card.element);
  return card;
}
