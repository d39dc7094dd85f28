import { addFileInput } from '../../programs/add-file-input.ts';
import { decodeImage } from '../../programs/decode-image.ts';
import { printResult } from '../../programs/print-result.ts';
import { loadOcrModels, OCR_URLS } from './models.ts';
import { detectLines, joinLines, readLine } from './pipeline.ts';

const models = await loadOcrModels(OCR_URLS.models, await (await fetch(OCR_URLS.dictionary)).text());

addFileInput('image/*', async (file) => {
  const { image } = await decodeImage(file);
  const lines = [];
  for (const quad of await detectLines(models, image)) lines.push(await readLine(models, image, quad));
  printResult(joinLines(lines.filter(({ text }) => text)));
});
