import type { UpdateContext } from './card.ts';
import { createButton, createFieldset } from './controls.ts';
import { h } from './dom.ts';
import { raceWithSignal } from './errors.ts';

interface MediaInputOptions<Value> {
  label: string;
  /** The file chooser's filter. */
  accept: string;
  sampleName: string;
  loadSample(): Value | Promise<Value>;
  loadFile(file: File): Promise<Value>;
  /** Called after each selection. */
  onChange(): void;
  extraButtons?: HTMLElement[];
}

/** A card's current input: the sample, a file, or what the card selects. The latest selection always wins. */
export class MediaInput<Value> {
  readonly element: HTMLElement;
  readonly #options: MediaInputOptions<Value>;
  readonly #nameLabel = h('p', { class: 'input-name' });
  #load: () => Value | Promise<Value>;
  #loading: Promise<Value> | undefined;

  constructor(options: MediaInputOptions<Value>) {
    this.#options = options;
    this.#load = options.loadSample;
    this.#nameLabel.textContent = options.sampleName;
    const fileInput = h('input', { type: 'file', accept: options.accept, hidden: '' });
    fileInput.addEventListener('input', (event) => event.stopPropagation());
    fileInput.addEventListener('change', () => {
      this.selectFile(fileInput.files?.[0]);
      // Choosing the same file again is then a change too.
      fileInput.value = '';
    });
    const buttons = [
      createButton('Choose a file', () => fileInput.click()),
      createButton('Sample', () => this.select(options.sampleName, options.loadSample)),
      ...(options.extraButtons ?? []),
    ];
    this.element = createFieldset(options.label, h('div', { class: 'row' }, ...buttons), this.#nameLabel, fileInput);
  }

  select(name: string, load: () => Value | Promise<Value>): void {
    this.#nameLabel.textContent = name;
    this.#load = load;
    this.#loading = undefined;
    this.#options.onChange();
  }

  selectFile(file: File | undefined): void {
    if (file) this.select(file.name, () => this.#options.loadFile(file));
  }

  /** Loads the selection once. After a failure, the next call loads it again. */
  async read({ signal, reportProgress }: UpdateContext): Promise<Value> {
    reportProgress(`Opening ${this.#nameLabel.textContent}…`);
    this.#loading ??= (async () => this.#load())();
    try {
      const value = await raceWithSignal(this.#loading, signal);
      signal.throwIfAborted();
      return value;
    } catch (error) {
      if (!signal.aborted) this.#loading = undefined;
      throw error;
    }
  }

  acceptDrops(target: HTMLElement): void {
    for (const type of ['dragover', 'dragleave', 'drop'] as const) {
      target.addEventListener(type, (event) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        target.classList.toggle('drop-target', type === 'dragover');
        if (type === 'drop') this.selectFile(event.dataTransfer.files[0]);
      });
    }
  }
}
