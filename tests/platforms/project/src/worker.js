import { callEveryExport } from '../calls.mjs';

postMessage(callEveryExport());
