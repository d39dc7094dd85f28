import { pad, tensor } from 'tensorlane';
import { createRandom } from '../../media/random.ts';
import { createFigure, createTable, h } from '../../ui/dom.ts';
import { formatNumber } from '../../ui/format.ts';
import { type PoolSettings, poolTensor } from './pipeline.ts';

const MIN_GRID_SIZE = 7;
const ARROW_OFFSETS: Record<string, [row: number, column: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

export function getWindowExtent({ kernel, dilation }: Pick<PoolSettings, 'kernel' | 'dilation'>): number {
  return (kernel - 1) * dilation + 1;
}

/**
 * Random numbers beside their pooled result, in a grid that grows to fit two windows. The pointer or the arrow keys
 * select a window, which is highlighted in both tables.
 */
export function createNumberGrids(settings: PoolSettings): HTMLElement {
  const { op, kernel, stride, padding, dilation } = settings;
  const extent = getWindowExtent(settings);
  const size = Math.max(MIN_GRID_SIZE, extent + stride - 2 * padding);
  const random = createRandom();
  const values = Float32Array.from({ length: size * size }, () => Math.floor(100 * random()));
  const numbers = tensor(values, { shape: [1, size, size, 1] });
  const pooled = poolTensor(numbers, settings);
  const padded = pad(numbers, { pads: [0, padding, padding, 0, 0, padding, padding, 0], value: Number.NaN });
  const inputTexts = Array.from(padded.data, (value) => (Number.isNaN(value) ? '' : value));
  const inputTable = createTable(inputTexts, padded.shape[2], (index) => (inputTexts[index] === '' ? 'padding' : ''));
  const outputSize = pooled.shape[2];
  const outputTexts = Array.from(pooled.data, (value) => value.toFixed(op === 'max' ? 0 : 2));
  const outputTable = createTable(outputTexts, outputSize);
  const summary = h('span', { 'aria-live': 'polite' });
  let selected = [0, 0];

  function selectWindow(position: number[]): void {
    selected = position.map((index) => Math.max(0, Math.min(Math.round(index), outputSize - 1)));
    const [row, column] = selected;
    const result = pooled.data[row * outputSize + column];
    for (const cell of grids.querySelectorAll('.window, .result')) cell.classList.remove('window', 'result');
    const cells = Array.from({ length: kernel * kernel }, (_, index) => {
      const [y, x] = [Math.floor(index / kernel), index % kernel];
      return inputTable.rows[row * stride + y * dilation].cells[column * stride + x * dilation];
    });
    for (const cell of cells) cell.classList.add('window');
    if (op === 'max') cells.find((cell) => cell.textContent === String(result))?.classList.add('result');
    outputTable.rows[row].cells[column].classList.add('result');
    const terms = cells.flatMap((cell) => (cell.textContent ? Number(cell.textContent) : []));
    const formula = op === 'max' ? 'maximum' : `${terms.reduce((sum, term) => sum + term)} / ${terms.length}`;
    summary.textContent = `[${row}, ${column}]: ${formula} = ${formatNumber(result, 6)}`;
  }

  const grids = h(
    'div',
    { class: `number-grids ${op}`, tabindex: 0, role: 'group', 'aria-label': 'Number grid' },
    createFigure('Numbers', 'point, or use the arrow keys', h('div', { class: 'scroller' }, inputTable)),
    createFigure('Pooled numbers', summary, h('div', { class: 'scroller' }, outputTable)),
  );
  grids.addEventListener('pointerover', ({ target }) => {
    if (!(target instanceof HTMLTableCellElement)) return;
    const position = [(target.parentElement as HTMLTableRowElement).rowIndex, target.cellIndex];
    selectWindow(outputTable.contains(target) ? position : position.map((i) => (i - (extent - 1) / 2) / stride));
  });
  grids.addEventListener('keydown', (event) => {
    const offsets = ARROW_OFFSETS[event.key];
    if (!offsets) return;
    event.preventDefault();
    selectWindow(selected.map((index, axis) => index + offsets[axis]));
  });
  selectWindow([1, 1]);
  return grids;
}
