import { getOutcome, report } from './report.js';

const outcomes = {};
for (const name of new URLSearchParams(location.search).keys()) {
  outcomes[name] = await getOutcome(async () => (await import(`./${name}.bundle.js`)).runDeclaredTests());
}
report(outcomes);
