import { h } from './dom.ts';

const COPY_FEEDBACK_MS = 2000;

/** A labelled input. Its changes bubble as `input` events. */
export interface Control<Value> {
  element: HTMLElement;
  value: Value;
}

function createField(label: string, input: HTMLElement, ...labelSuffix: HTMLElement[]): HTMLElement {
  input.setAttribute('aria-label', label);
  return h('label', { class: 'field' }, h('span', {}, label, ...labelSuffix), input);
}

function createControl<Value>(element: HTMLElement, get: () => Value, set: (value: Value) => void): Control<Value> {
  return Object.defineProperty({ element, value: get() }, 'value', { get, set });
}

export function createFieldset(label: string, ...content: HTMLElement[]): HTMLElement {
  return h('fieldset', { class: 'field' }, h('legend', {}, label), ...content);
}

export function createHint(text: string): { element: HTMLElement } {
  return { element: h('p', { class: 'hint' }, text) };
}

export function createSlider(label: string, value: number, range: { min: number; max: number; step?: number }) {
  const input = h('input', { type: 'range', ...range, value });
  const readout = h('b', { 'aria-hidden': 'true' }, input.value);
  const setValue = (value: number): void => {
    input.valueAsNumber = value;
    readout.textContent = input.value;
  };
  const setMax = (max: number): void => {
    input.max = String(max);
    setValue(input.valueAsNumber);
  };
  input.addEventListener('input', () => setValue(input.valueAsNumber));
  const control = createControl(createField(label, input, readout), () => input.valueAsNumber, setValue);
  return Object.assign(control, { setMax });
}

export function createTextBox(label: string, value: string, { placeholder = '', rowCount = 1 } = {}) {
  const attributes = { placeholder, spellcheck: 'false', autocomplete: 'off', autocapitalize: 'off' };
  const input =
    rowCount > 1 ? h('textarea', { ...attributes, rows: rowCount }) : h('input', { ...attributes, type: 'text' });
  const setValue = (value: string): void => {
    input.value = value;
  };
  setValue(value);
  return createControl(createField(label, input), () => input.value, setValue);
}

let radioGroupCount = 0;

export function createRadioGroup<const Value extends string | number>(
  label: string,
  values: Value[],
  initialValue = values[0],
) {
  const name = `radio-group-${radioGroupCount++}`;
  const radios = values.map(() => h('input', { type: 'radio', name }));
  const segments = radios.map((radio, index) => h('label', {}, radio, String(values[index])));
  const setValue = (value: Value): void => {
    radios[values.indexOf(value)].checked = true;
  };
  setValue(initialValue);
  const element = createFieldset(label, h('div', { class: 'segments' }, ...segments));
  return createControl(element, () => values[radios.findIndex(({ checked }) => checked)], setValue);
}

export function createButton(label: string, onClick: () => void): HTMLButtonElement {
  const button = h('button', { type: 'button' }, label);
  button.addEventListener('click', onClick);
  return button;
}

export function createCopyButton(label: string, getText: () => string): HTMLButtonElement {
  let timer = 0;
  const button = createButton(label, async () => {
    try {
      await navigator.clipboard.writeText(getText());
      button.textContent = 'Copied';
    } catch {
      button.textContent = 'Blocked: select and copy';
    }
    clearTimeout(timer);
    timer = window.setTimeout(() => button.replaceChildren(label), COPY_FEEDBACK_MS);
  });
  return Object.assign(button, { ariaLive: 'polite' });
}
