import { createCopyButton } from './controls.ts';
import { type Child, h } from './dom.ts';
import { formatDuration } from './format.ts';

/** Each step's label and its time in ms. */
export type StepTimes = Record<string, number>;

const TOKEN =
  /(?<comment>\/\/.*|\/\*[\s\S]*?\*\/)|(?<string>'[^'\n]*'|"(?:\\.|[^"\\])*")|\b(?:(?<keyword>import|from|async|await|function|const|let|for|if|else|return|new|yield)|(?<number>\d[\d.]*)|(?<call>\w+(?=\()))\b/g;

function highlightCode(code: string): DocumentFragment {
  const fragment = new DocumentFragment();
  let end = 0;
  for (const { 0: text, index, groups = {} } of code.matchAll(TOKEN)) {
    const kind = Object.keys(groups).find((name) => groups[name]) ?? '';
    fragment.append(code.slice(end, index), h('span', { class: kind }, text));
    end = index + text.length;
  }
  fragment.append(code.slice(end));
  return fragment;
}

export function createTimeList(times: StepTimes): Child[] {
  return Object.entries(times).map(([label, ms]) => h('li', {}, `${label} `, h('b', {}, formatDuration(ms))));
}

/** A card's program, with the times of its steps and a button to copy it. */
export class CodeView {
  #source = '';
  readonly #times = h('ul', { class: 'times' });
  readonly #code = h('code');
  readonly #disclosure = h('details', {}, h('summary', {}, 'Code'), h('pre', { tabindex: 0 }, this.#code));
  readonly element = h(
    'div',
    { class: 'code' },
    this.#times,
    createCopyButton('Copy code', () => this.#source),
    this.#disclosure,
  );

  constructor() {
    this.#disclosure.addEventListener('toggle', () => this.#render());
  }

  showTimes(times: StepTimes): void {
    this.#times.replaceChildren(...createTimeList(times));
  }

  showSource(source: string): void {
    if (source === this.#source) return;
    this.#source = source;
    this.#render();
  }

  #render(): void {
    if (this.#disclosure.open) this.#code.replaceChildren(highlightCode(this.#source));
  }
}
