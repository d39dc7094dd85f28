const { writeFileSync } = require('node:fs');
const { callEveryExport } = require('../calls.cjs');

test('every export runs', () => {
  writeFileSync('jest/results.json', JSON.stringify(callEveryExport()));
});
