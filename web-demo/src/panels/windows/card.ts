import { Card, type UpdateContext } from '../../ui/card.ts';
import { createRadioGroup, createSlider, createTextBox } from '../../ui/controls.ts';
import { createFigure, createScroller, createTable } from '../../ui/dom.ts';
import { formatCount, formatTensorType } from '../../ui/format.ts';
import type { Status } from '../../ui/status-bar.ts';
import program from './example.ts?program';
import { createWindows, splitWords } from './pipeline.ts';

const PAD_TOKEN = '[PAD]';

export function createWindowsCard(): Card {
  const text = createTextBox('Text', 'the quick brown fox jumps over the lazy dog', { rowCount: 2 });
  const width = createSlider('Width', 4, { min: 1, max: 32 });
  const step = createSlider('Step', 2, { min: 1, max: 32 });
  const endMode = createRadioGroup('Incomplete windows', ['pad', 'drop']);

  function update(context: UpdateContext): Status {
    const padEnd = endMode.value === 'pad' ? PAD_TOKEN : undefined;
    const settings = { text: text.value, width: width.value, step: step.value, padEnd };
    context.showProgram(program, settings);
    const words = splitWords(settings.text);
    const windows = context.runStep('slidingWindow', () => createWindows(words, settings));
    const table = createTable(windows.data, settings.width, (i) => (windows.data[i] === padEnd ? 'padding' : 'value'));
    context.showResult([createFigure('Windows', formatTensorType(windows), createScroller(table))]);
    const [windowCount] = windows.shape;
    if (windowCount === 0)
      return { kind: 'warning', message: 'Too few words for one window. Add text, or lower Width.' };
    return { message: `${formatCount(words.length, 'token')} in ${formatCount(windowCount, 'window')}.` };
  }

  return new Card({ name: 'Windows', controls: [text, width, step, endMode], update });
}
