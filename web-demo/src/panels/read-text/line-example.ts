import { addFileInput } from '../../programs/add-file-input.ts';
import { decodeImage } from '../../programs/decode-image.ts';
import { printResult } from '../../programs/print-result.ts';
import { loadOcrModels, OCR_URLS } from './models.ts';
import { cropLine, detectLines, prepareLine } from './pipeline.ts';

declare const settings: { lineIndex: number; beamWidth: number; nBest: number; hotwords: string[]; allow?: string[] };

const models = await loadOcrModels(OCR_URLS.models, await (await fetch(OCR_URLS.dictionary)).text());

addFileInput('image/*', async (file) => {
  const { image } = await decodeImage(file);
  const { lineIndex, ...searchOptions } = settings;
  const quads = await detectLines(models, image);
  if (lineIndex >= quads.length) return printResult(`lineIndex must be less than ${quads.length}`);
  const [probs] = await models.recognizer(prepareLine(cropLine(image, quads[lineIndex])));
  const { text, tokens, alternatives } = models.decoder.decode(probs, searchOptions);
  printResult({ text, tokens, alternatives: alternatives.map(({ text }) => text) });
});
