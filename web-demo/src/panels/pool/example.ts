import { tensorToImage } from 'tensorlane';
import { addFileInput } from '../../programs/add-file-input.ts';
import { decodeImage } from '../../programs/decode-image.ts';
import { printResult } from '../../programs/print-result.ts';
import { showImage } from '../../programs/show-image.ts';
import { type PoolSettings, poolTensor, prepareImage } from './pipeline.ts';

declare const settings: PoolSettings;

addFileInput('image/*', async (file) => {
  const { image } = await decodeImage(file);
  const pooled = poolTensor(prepareImage(image), settings);
  showImage(tensorToImage(pooled, { layout: 'NHWC' }));
  printResult({ shape: pooled.shape });
});
