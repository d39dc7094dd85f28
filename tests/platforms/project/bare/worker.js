import { callEveryExport } from './calls.js';

postMessage(callEveryExport());
