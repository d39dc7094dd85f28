/** An error whose message is written for the visitor, and says which control or file to change. */
export class InputError extends Error {}

/** An error that is written for the visitor, and that the same request may not repeat. */
export class TransientError extends Error {}

/** Settles as `promise` does, or rejects when `signal` aborts. */
export function raceWithSignal<Value>(promise: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    if (signal.aborted) reject(signal.reason);
    signal.addEventListener('abort', () => reject(signal.reason));
    promise.then(resolve, reject);
  });
}
