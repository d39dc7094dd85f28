import { createCopyButton } from '../../ui/controls.ts';
import { createFigure, createSvgElement, h } from '../../ui/dom.ts';
import { formatPercent } from '../../ui/format.ts';
import { drawWithOverlay } from '../../ui/images.ts';
import { LOW_CONFIDENCE } from './line-views.ts';
import { groupIntoRows, joinLines, type TextLine } from './pipeline.ts';

export interface PageLine extends TextLine {
  /** Its index among the detected lines, some of which may have no text. */
  index: number;
}

interface LineEntry extends PageLine {
  box: SVGElement;
  button: HTMLElement;
}

/** A page with a box on each line, beside its text. The box or the text selects a line. */
export class PageView {
  readonly element: HTMLElement;
  readonly lines: LineEntry[] = [];
  readonly #overlay: SVGElement;
  readonly #text = h('div', { class: 'page-text' });
  readonly #copyButton = createCopyButton('Copy text', () => joinLines(this.lines));
  readonly #onSelect: (line: PageLine) => void;

  constructor(image: ImageData, note: string, onSelect: (line: PageLine) => void) {
    const { element, overlay } = drawWithOverlay(image, 'The page');
    this.#overlay = overlay;
    this.#onSelect = onSelect;
    Object.assign(this.#copyButton, { className: 'copy-text', hidden: true });
    const figures = [createFigure('Image', note, element), createFigure('Text', this.#copyButton, this.#text)];
    this.element = h('div', { class: 'page-view' }, ...figures);
  }

  addLine(line: PageLine): void {
    const isUncertain = line.confidence < LOW_CONFIDENCE;
    const className = isUncertain ? 'low-confidence' : '';
    const title = `${isUncertain ? 'Low confidence' : 'Confidence'}: ${formatPercent(line.confidence, 2)}`;
    const box = createSvgElement('polygon', { class: className, points: line.quad.join(' ') });
    const button = h('button', { type: 'button', class: className, title, 'aria-pressed': 'false' }, line.text);
    const entry = { ...line, box, button };
    for (const element of [box, button]) element.addEventListener('click', () => this.selectLine(entry));
    box.addEventListener('click', () => button.focus());
    this.lines.push(entry);
    this.#overlay.append(box);
    const startsRow = groupIntoRows(this.lines).at(-1)?.length === 1;
    if (startsRow) this.#text.append(h('p', {}, button));
    else this.#text.lastElementChild?.append(' ', button);
    this.#copyButton.hidden = false;
  }

  selectLine(selected: LineEntry): void {
    for (const line of this.lines) {
      line.box.classList.toggle('selected', line === selected);
      line.button.ariaPressed = String(line === selected);
    }
    this.#onSelect(selected);
  }
}
