import { callEveryExport } from './calls.js';
import { getOutcome, report } from './report.js';

function runInWorker() {
  return new Promise((resolve, reject) => {
    const worker = new Worker('worker.js', { type: 'module' });
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = reject;
  });
}

async function runInAudioWorklet() {
  // An offline context needs neither a sound card nor a click.
  const context = new OfflineAudioContext(1, 128, 16000);
  await context.audioWorklet.addModule('worklet.js');
  const node = new AudioWorkletNode(context, 'calls');
  node.connect(context.destination);
  return new Promise((resolve, reject) => {
    node.port.onmessage = ({ data }) => resolve(data);
    node.onprocessorerror = reject;
    context.startRendering();
  });
}

async function run() {
  report({
    isolated: crossOriginIsolated,
    evaluates: (await getOutcome(() => new Function('return true')())) === true,
    page: await getOutcome(callEveryExport),
    worker: await getOutcome(runInWorker),
    audioWorklet: await getOutcome(runInAudioWorklet),
  });
}

run();
