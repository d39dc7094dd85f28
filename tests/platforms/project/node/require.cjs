const { callEveryExport } = require('../calls.cjs');

console.log(JSON.stringify(callEveryExport()));
