import { createButton } from './controls.ts';
import { h, setText } from './dom.ts';

export interface Action {
  label: string;
  run(): void;
}

export interface Status {
  message: string;
  /** `'prompt'` emphasizes the action. */
  kind?: 'info' | 'prompt' | 'busy' | 'warning' | 'error';
  /** Progress from 0 to 1, and in words. They change too often to be announced. */
  fraction?: number;
  detail?: string;
  action?: Action;
}

/** A card's message, progress bar and one action. The button persists across states, so that it keeps the focus. */
export class StatusBar {
  #action: Action | undefined;
  readonly #message = h('span', { role: 'status' });
  readonly #alert = h('span', { role: 'alert' });
  readonly #detail = h('small');
  readonly #progress = h('progress', { 'aria-label': 'Progress' });
  readonly #button = createButton('', () => this.#action?.run());
  readonly element = h(
    'div',
    { class: 'status-bar', tabindex: -1 },
    h('p', {}, this.#message, this.#alert, ' ', this.#detail),
    this.#progress,
    this.#button,
  );

  show({ message, kind = 'info', fraction, detail = '', action }: Status): void {
    this.element.dataset.kind = kind;
    setText(this.#message, kind === 'error' ? '' : message);
    setText(this.#alert, kind === 'error' ? message : '');
    setText(this.#detail, detail);
    this.#progress.hidden = kind !== 'busy';
    if (fraction === undefined) this.#progress.removeAttribute('value');
    else this.#progress.value = fraction;
    if (!action && document.activeElement === this.#button) this.element.focus({ preventScroll: true });
    this.#action = action;
    this.#button.classList.toggle('primary', kind === 'prompt');
    this.#button.hidden = !action;
    setText(this.#button, action?.label ?? '');
  }
}
