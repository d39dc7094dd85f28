// The Worker's side of a request. Each request has its own MessageChannel: progress and then a result or an error go
// to the page, and any message from the page aborts the request.
import { TransientError } from '../ui/errors.ts';

/** Sends progress to the page. It rejects if the request has been aborted. */
export type Reporter<Progress> = (progress: Progress) => Promise<void>;
export type Handler = (input: never, report: Reporter<unknown>) => Promise<unknown>;

/** Lets pending messages be delivered. Unlike a timer, it is not throttled in a background tab. */
function yieldToEventLoop(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(undefined);
  });
}

/** Handles one request at a time, because ONNX Runtime's sessions are not reentrant. */
export function serveRequests(handlers: Record<string, Handler>): void {
  let queue = Promise.resolve();
  addEventListener('message', ({ data: { name, input }, ports: [port] }) => {
    const controller = new AbortController();
    port.onmessage = () => controller.abort();
    const checkAborted = () => yieldToEventLoop().then(() => controller.signal.throwIfAborted());
    const report: Reporter<unknown> = (progress) => {
      port.postMessage({ progress });
      return checkAborted();
    };
    queue = queue.then(async () => {
      try {
        await checkAborted();
        port.postMessage({ result: await handlers[name](input as never, report) });
      } catch (error) {
        const isTransient = error instanceof TransientError;
        port.postMessage({ error: isTransient ? error.message : String(error), isTransient });
      }
    });
  });
}
