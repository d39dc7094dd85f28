import { createButton } from '../ui/controls.ts';
import { InputError, TransientError } from '../ui/errors.ts';

type DeviceName = 'camera' | 'microphone';

function createDeviceError(name: DeviceName, error: unknown): Error {
  if (!navigator.mediaDevices) return new InputError(`The ${name} needs HTTPS or localhost. Choose a file instead.`);
  const reasons: Record<string, string> = {
    NotAllowedError: `Access to the ${name} is blocked. Allow it in the browser’s site settings, or choose a file.`,
    NotFoundError: `No ${name} was found. Connect one, or choose a file.`,
  };
  const fallback = `The ${name} could not be started. Close other programs that use it, or choose a file.`;
  return new TransientError(reasons[(error as Error).name] ?? fallback);
}

/** The camera or the microphone, with a button that starts and stops it. */
export class CaptureDevice {
  readonly button: HTMLButtonElement;
  readonly #name: DeviceName;
  #isRequested = false;
  #opening: Promise<MediaStream> | undefined;

  constructor(name: DeviceName, onStart: () => void, onStop: () => void) {
    this.#name = name;
    this.button = createButton(`Use the ${name}`, () => (this.#isRequested ? onStop() : onStart()));
  }

  async open(): Promise<MediaStream> {
    this.close();
    this.#setRequested(true);
    const constraints = this.#name === 'camera' ? { video: { facingMode: 'user' } } : { audio: true };
    const opening = (async () => navigator.mediaDevices.getUserMedia(constraints))();
    this.#opening = opening;
    try {
      return await opening;
    } catch (error) {
      if (this.#opening === opening) this.close();
      throw createDeviceError(this.#name, error);
    }
  }

  /** Also releases a stream whose permission prompt is still open. */
  close(): void {
    const stopTracks = (stream: MediaStream): void => {
      for (const track of stream.getTracks()) track.stop();
    };
    this.#opening?.then(stopTracks, () => {});
    this.#opening = undefined;
    this.#setRequested(false);
  }

  #setRequested(isRequested: boolean): void {
    this.#isRequested = isRequested;
    this.button.textContent = `${isRequested ? 'Stop' : 'Use'} the ${this.#name}`;
    this.button.classList.toggle('primary', isRequested);
  }
}
