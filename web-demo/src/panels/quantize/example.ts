import type { Tensor } from 'tensorlane';
import { addFileInput } from '../../programs/add-file-input.ts';
import { decodeImage } from '../../programs/decode-image.ts';
import { printResult } from '../../programs/print-result.ts';
import { computeMaxError, createDampedSine, DTYPES, prepareImage, runRoundTrip } from './pipeline.ts';

declare const settings: { input: 'image' | 'signal'; limit: number };

function compareDTypes(x: Tensor<'float32'>) {
  return DTYPES.map((dtype) => {
    const { quantized, restored } = runRoundTrip(x, dtype, settings.limit);
    return { dtype, byteLength: quantized.data.byteLength, maxError: computeMaxError(x.data, restored.data) };
  });
}

if (settings.input === 'signal') printResult(compareDTypes(createDampedSine()));
else addFileInput('image/*', async (file) => printResult(compareDTypes(prepareImage((await decodeImage(file)).image))));
