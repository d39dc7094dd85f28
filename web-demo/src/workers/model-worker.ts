import type { UpdateContext } from '../ui/card.ts';
import { raceWithSignal, TransientError } from '../ui/errors.ts';
import { formatBytes } from '../ui/format.ts';
import type { Status } from '../ui/status-bar.ts';
import type { Handler, Reporter } from './server.ts';

type Result<H extends Handler> = Awaited<ReturnType<H>>;
type Progress<H extends Handler> = Parameters<H>[1] extends Reporter<infer Value> ? Value : never;

/** The page's side of a Worker whose `load` handler downloads ONNX Runtime and its models, on the visitor's request. */
export class ModelWorker<Handlers extends Record<keyof Handlers | 'load', Handler>> {
  /** Whether the visitor has asked for a result that needs the download. */
  isRequested = false;
  readonly #createWorker: () => Worker;
  readonly #subject: string;
  readonly #downloadBytes: number;
  #worker: Worker | undefined;
  #loading: Promise<Result<Handlers['load']>> | undefined;
  #isLoaded = false;
  #receivedBytes = 0;
  #showProgress = (): void => {};

  /** `subject` names the download in messages. */
  constructor(createWorker: () => Worker, subject: string, downloadBytes: number) {
    this.#createWorker = createWorker;
    this.#subject = subject;
    this.#downloadBytes = downloadBytes;
  }

  /** The status that offers the download. Its button sets `isRequested` and calls `onAccept`. */
  createPrompt(label: string, onAccept: () => void): Status {
    const run = (): void => {
      this.isRequested = true;
      onAccept();
    };
    const message = `Downloads ${this.#subject}, ${formatBytes(this.#downloadBytes)} in all.`;
    return { kind: 'prompt', message, action: { label, run } };
  }

  /** Card options with which Cancel ends a download, and Retry starts it again. */
  readonly cardOptions = {
    onCancel: (): void => {
      if (!this.#isLoaded) this.terminate();
    },
    onRetry: (): void => {
      this.isRequested = true;
    },
  };

  /** Loads once. The download continues when a later update replaces `context`'s. */
  load({ signal, reportProgress }: UpdateContext): Promise<Result<Handlers['load']>> {
    this.#showProgress = () => {
      const fraction = this.#receivedBytes / this.#downloadBytes;
      const detail = `${formatBytes(this.#receivedBytes)} of ${formatBytes(this.#downloadBytes)}`;
      reportProgress(`${fraction < 1 ? 'Downloading' : 'Starting'} ${this.#subject}…`, fraction, detail);
    };
    if (!this.#isLoaded) this.#showProgress();
    this.#loading ??= this.#startLoading();
    return raceWithSignal(this.#loading, signal);
  }

  request<Name extends keyof Handlers | 'load'>(
    name: Name,
    input: Parameters<Handlers[Name]>[0],
    signal: AbortSignal,
    onProgress?: (progress: Progress<Handlers[Name]>) => void,
  ): Promise<Result<Handlers[Name]>> {
    const { promise, resolve, reject } = Promise.withResolvers<Result<Handlers[Name]>>();
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => {
      if ('progress' in data) return signal.aborted || onProgress?.(data.progress);
      port1.close();
      if ('error' in data) reject(new (data.isTransient ? TransientError : Error)(data.error));
      else resolve(data.result);
    };
    signal.addEventListener('abort', () => port1.postMessage('abort'));
    this.#worker ??= this.#createWorker();
    this.#worker.onerror = () => reject(new TransientError('The download failed. Check your connection.'));
    this.#worker.postMessage({ name, input }, [port2]);
    return raceWithSignal(promise, signal);
  }

  terminate(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#loading = undefined;
    this.#isLoaded = false;
    this.#receivedBytes = 0;
    this.isRequested = false;
  }

  async #startLoading(): Promise<Result<Handlers['load']>> {
    try {
      const result = await this.request('load', undefined as never, new AbortController().signal, (receivedBytes) => {
        this.#receivedBytes = receivedBytes as number;
        this.#showProgress();
      });
      this.#isLoaded = true;
      return result;
    } catch (error) {
      this.terminate();
      throw error;
    }
  }
}
