import { callEveryExport } from '../calls.mjs';

console.log(JSON.stringify(callEveryExport()));
