import { callEveryExport } from '../calls.mjs';

const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
const report = (runInWorker) =>
  fetch('/report', { method: 'POST', body: JSON.stringify({ page: callEveryExport(), worker: runInWorker }) });
worker.onmessage = ({ data }) => report(data);
worker.onerror = ({ message }) => report(`failed: ${message}`);
