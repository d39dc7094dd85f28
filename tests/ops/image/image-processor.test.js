import { readFileSync } from 'node:fs';
import { createImageProcessor, imageToTensor } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { expectSameResult, runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty } from '../../support/random.js';
import { createImage, createNoiseImage, drawImage } from './images.js';

const { cases } = JSON.parse(readFileSync(new URL('fixtures/processors.json', import.meta.url), 'utf8'));

/** The image of `create_pattern` in fixtures/generate.py. */
const createPattern = (width, height) => ({
  data: new Uint8Array(3 * width * height).map((_, i) => Math.floor((i * 7919) / 8) % 256),
  width,
  height,
});

const createProcessor = (name, settings) =>
  createImageProcessor({ image_processor_type: `${name}ImageProcessor`, ...settings });

describe('createImageProcessor', () => {
  test.each(cases)('equals the recorded output of transformers for $config', ({ config, results }) => {
    const processor = createImageProcessor(JSON.parse(config));
    for (const { width, height, shape, step, values } of results) {
      const x = processor.process(createPattern(width, height));
      expect(x.shape).toEqual(shape);
      const samples = new Float32Array(Uint8Array.from(Buffer.from(values, 'base64')).buffer);
      expect(Math.max(...samples.map((value, i) => Math.abs(value - x.data[i * step])))).toBeLessThan(1e-5);
    }
  });

  test('equals imageToTensor for any image form and background', () => {
    const processor = createProcessor('CLIP', { size: 20, crop_size: 20, image_mean: 0.5, image_std: [1, 2, 3] });
    const options = { width: 20, height: 20, fit: 'cover', filter: 'pillow-bicubic', mean: 0.5, std: [1, 2, 3] };
    checkProperty(40, (random) => {
      const image = drawImage(random, random.nextInt(1, 70), random.nextInt(1, 70));
      const background = random.pickOne([undefined, 'none', [1, 2, 3]]);
      const actual = runOnEveryMemoryKind([image], (input, out) => processor.process(input, { background, out }));
      expectSameResult(actual, imageToTensor(image, { ...options, background }));
    });
  });

  test('reports centered padding in the transform', () => {
    const processor = createProcessor('DPT', { do_resize: false, do_pad: true, size_divisor: 8 });
    const { transform } = processor.process(createNoiseImage(3, 10, 3));
    expect(transform).toMatchObject({ scaleX: 1, offsetX: 2, offsetY: 3, tensorWidth: 8, tensorHeight: 16 });
  });

  test('reads processor_config.json, and keeps no reference to it', () => {
    const settings = { image_processor_type: 'ViTImageProcessorFast', size: { height: 2, width: 3 } };
    const processor = createImageProcessor({ processor_class: 'Processor', image_processor: settings });
    settings.size.width = 9;
    expect(processor.process(createNoiseImage(5, 5, 3)).shape).toEqual([1, 3, 2, 3]);
  });
});

describe('createImageProcessor rejects', () => {
  test.each([
    ['{}', TypeError, /config must be an object/],
    [{}, TypeError, /config.image_processor_type .* "ViTImageProcessor"/],
    [{ image_processor_type: 'Swin2SRImageProcessor' }, RangeError, /"Swin2SRImageProcessor"/],
    [{ feature_extractor_type: 'WhisperFeatureExtractor' }, RangeError, /feature_extractor_type .* "Whisper/],
    [{ image_processor_type: 'constructorImageProcessor' }, RangeError, /image_processor_type/],
  ])('%j', (config, ErrorClass, pattern) =>
    expectError(() => createImageProcessor(config), ErrorClass, /^createImageProcessor: /, pattern),
  );

  test.each([
    ['ViT', { resample: 5 }, RangeError, /config.resample .* 5/],
    ['ViT', { size: 0 }, RangeError, /config.size .* 0/],
    ['ViT', { size: { min_pixels: 1, max_pixels: 2 } }, RangeError, /config.size .* max_pixels, min_pixels/],
    ['ViT', { do_center_crop: true }, RangeError, /config.crop_size/],
    ['ViT', { do_normalize: 'yes' }, TypeError, /config.do_normalize/],
    ['ViT', { image_mean: [0.5] }, RangeError, /config.image_mean/],
    ['ViT', { image_std: [1, 0, 1] }, RangeError, /config.image_std/],
    ['ConvNext', { size: 224, crop_pct: 0 }, RangeError, /config.crop_pct/],
    ['Sam', { size: 1024 }, RangeError, /longest_edge/],
  ])('%s with %j', (name, settings, ErrorClass, pattern) =>
    expectError(() => createProcessor(name, settings), ErrorClass, /^createImageProcessor: /, pattern),
  );

  test.each([
    ['ViT', {}, createImage(0, 0, []), /image must not be empty/],
    ['Sam', {}, createNoiseImage(3000, 1, 1), /resizes to 1024 x 0/],
    ['Sam', { pad_size: 1000 }, createNoiseImage(2, 1, 1), /config.pad_size .* 1024 x 512/],
  ])('an image that %s with %j cannot process', (name, settings, image, pattern) =>
    expectError(() => createProcessor(name, settings).process(image), RangeError, /^process: /, pattern),
  );
});
