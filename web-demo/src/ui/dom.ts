export type Child = Node | string;
type Attributes = Record<string, string | number>;

const MAX_CELL_COUNT = 10_000;

function initializeElement<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** Creates an HTML element, with hyperscript's signature. Strings become text nodes, never markup. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
) {
  return initializeElement(document.createElement(tag), attributes, children);
}

export function createSvgElement(tag: keyof SVGElementTagNameMap, attributes: Attributes, ...children: Child[]) {
  return initializeElement(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/** Leaves an unchanged text alone, so that a live region does not announce it again. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** `content` under a title and a technical note, such as a tensor's shape. */
export function createFigure(title: string, note: Child, ...content: Child[]): HTMLElement {
  const caption = h('figcaption', {}, h('b', {}, title), ' ', h('span', {}, note));
  return h('figure', { 'aria-label': title }, caption, ...content);
}

/** A container that scrolls its overflow, by keyboard too. */
export function createScroller(...content: Child[]): HTMLElement {
  return h('div', { class: 'scroller', tabindex: 0 }, ...content);
}

/** A table of row-major `values`. Past `MAX_CELL_COUNT` cells, its caption says how many rows it omits. */
export function createTable(
  values: ArrayLike<unknown>,
  columnCount: number,
  getClassName: (index: number) => string = () => '',
): HTMLTableElement {
  const table = h('table', { class: 'cells' });
  const rowCount = values.length / columnCount;
  const shownRowCount = Math.min(rowCount, Math.ceil(MAX_CELL_COUNT / columnCount));
  if (shownRowCount < rowCount) table.createCaption().append(`The first ${shownRowCount} of ${rowCount} rows`);
  for (let rowIndex = 0; rowIndex < shownRowCount; rowIndex++) {
    const row = table.insertRow();
    for (let index = rowIndex * columnCount; index < (rowIndex + 1) * columnCount; index++) {
      row.append(h('td', { class: getClassName(index) }, String(values[index])));
    }
  }
  return table;
}

export function createContext2d(width: number, height: number): CanvasRenderingContext2D {
  return h('canvas', { width, height }).getContext('2d', { willReadFrequently: true }) as CanvasRenderingContext2D;
}
