import { callEveryExport } from './calls.js';

registerProcessor(
  'calls',
  class extends AudioWorkletProcessor {
    process() {
      this.port.postMessage(callEveryExport());
      return false;
    }
  },
);
