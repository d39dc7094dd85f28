import { createBenchmarkCard } from './panels/benchmark/card.ts';
import { createFacesCard } from './panels/faces/card.ts';
import { createBatchCard } from './panels/fill/batch-card.ts';
import { createDTypesCard } from './panels/fill/dtypes-card.ts';
import { createPoolCard } from './panels/pool/card.ts';
import { createQuantizeCard } from './panels/quantize/card.ts';
import { createReadTextCards } from './panels/read-text/page-card.ts';
import { createSoundCard } from './panels/sound/card.ts';
import { createWindowsCard } from './panels/windows/card.ts';
import { createCopyButton } from './ui/controls.ts';

const CARDS_BY_SECTION = {
  'read-text': createReadTextCards(),
  faces: [createFacesCard()],
  sound: [createSoundCard()],
  pool: [createPoolCard()],
  quantize: [createQuantizeCard()],
  windows: [createWindowsCard()],
  fill: [createBatchCard(), createDTypesCard()],
  benchmark: [createBenchmarkCard()],
};

for (const [id, cards] of Object.entries(CARDS_BY_SECTION)) {
  for (const card of cards) {
    document.getElementById(id)?.append(card.element);
    card.refresh();
  }
}

document.querySelector('.install')?.append(createCopyButton('Copy', () => import.meta.env.INSTALL_COMMAND));

// A file that is dropped outside a card would otherwise replace the page.
for (const type of ['dragover', 'drop'] as const) {
  document.addEventListener(type, (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault());
}
