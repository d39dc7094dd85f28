import { cast, imageToTensor, quantize } from 'tensorlane';
import { expectError } from '../../support/errors.js';
import { expectSameResult, runOnEveryMemoryKind } from '../../support/memory-kinds.js';
import { checkProperty } from '../../support/random.js';
import { expectTensor } from '../../support/values.js';
import { createImage, createNoiseImage, drawImage } from './images.js';
import { computeReferencePixels } from './reference.js';

const { floor, fround, round } = Math;
const GRAY_BYTES = { channels: 'gray', dtype: 'uint8' };

const getPixels = (image, options) => [...imageToTensor(image, { dtype: 'uint8', layout: 'NHWC', ...options }).data];
const runEverywhere = (image, options) =>
  runOnEveryMemoryKind([image], (input, out) => imageToTensor(input, { ...options, out }));

describe('imageToTensor image forms', () => {
  const bytes = [10, 20, 30, 0, 40, 50, 60, 255];

  test.each([
    [{}, [255, 255, 255, 40, 50, 60]],
    [{ format: 'RGBX' }, [10, 20, 30, 40, 50, 60]],
    [{ format: 'BGRA' }, [255, 255, 255, 60, 50, 40]],
    [{ format: 'BGRX', channels: 4 }, [30, 20, 10, 60, 50, 40]],
    [{ width: 1, height: 2, channels: 3, stride: 4 }, [10, 20, 30, 40, 50, 60]],
    [{ width: 1, height: 2, channels: 1, stride: 7 }, [10, 10, 10, 255, 255, 255]],
    [{ width: 4 }, [236, 236, 236, 255, 255, 255, 213, 213, 213, 60, 60, 60]],
  ])('reads %j', (fields, expected) => {
    expect(getPixels({ ...createImage(2, 1, bytes), ...fields })).toEqual(expected);
  });

  test("accepts sharp's output", () => {
    const info = { format: 'raw', width: 1, height: 1, channels: 3, premultiplied: false, size: 3 };
    expect(getPixels({ data: Buffer.from([1, 2, 3]), info })).toEqual([1, 2, 3]);
  });

  test("accepts ImageData's clamped array and inherited sizes, with no options", () => {
    const data = Uint8ClampedArray.of(255, 0, 255, 255);
    const image = Object.assign(Object.create({ width: 1, height: 1 }), { data });
    expectTensor(imageToTensor(image), 'float32', [1, 3, 1, 1], [1, 0, 1]);
  });

  test('keeps black ink on a transparent canvas visible', () => {
    const image = createImage(2, 1, [0, 0, 0, 0, 0, 0, 0, 255]);
    expect(getPixels(image, { channels: 'gray' })).toEqual([255, 0]);
    expect(getPixels(image, { channels: 'gray', background: 'none' })).toEqual([0, 0]);
  });

  test('blends every level with every alpha to nearest', () => {
    const pixels = Array.from({ length: 65536 }, (_, i) => [i % 256, 255 - (i % 256), 0, i >> 8]);
    const background = [0, 77, 255];
    const x = imageToTensor(createImage(256, 256, pixels.flat()), { background, dtype: 'uint8', layout: 'NHWC' });
    const blend = (pixel) =>
      background.map((level, c) => round((pixel[c] * pixel[3] + level * (255 - pixel[3])) / 255));
    expectSameResult(x.data, Uint8Array.from(pixels.flatMap(blend)));
  });
});

describe('imageToTensor geometry', () => {
  const row = createImage(3, 1, [1, 2, 3]);

  test('rounds and clips a fractional crop', () => {
    const x = imageToTensor(row, { crop: { x: 0.7, y: -2, width: 9, height: 4 }, ...GRAY_BYTES });
    expectTensor(x, 'uint8', [1, 1, 1, 2], [2, 3]);
    expect(x.transform).toMatchObject({ offsetX: -1, offsetY: 0, imageWidth: 3, tensorWidth: 2 });
  });

  test.each([
    [{ width: 1, height: 1, fit: 'cover' }, [2]],
    [{ width: 1, height: 1, fit: 'cover', position: 'start' }, [1]],
    [{ width: 5, height: 1, fit: 'contain', padValue: 9 }, [9, 1, 2, 3, 9]],
    [{ width: 5, height: 1, fit: 'contain', position: 'start' }, [1, 2, 3, 0, 0]],
    [{ width: 9, height: 1, fit: 'contain', position: 'start', padValue: 9, centerCrop: { width: 1, height: 1 } }, [9]],
    [{ width: 4, height: 1, fit: 'contain', padValue: 9, padTo: { width: 5, height: 1 } }, [1, 2, 3, 9, 0]],
    [{ centerCrop: { width: 2, height: 1 } }, [1, 2]],
  ])('positions the image for %j', (options, expected) => {
    expect(getPixels(row, { ...options, channels: 'gray' })).toEqual(expected);
  });

  test.each([
    [{ height: 9 }, 16, 9],
    [{ width: 24 }, 24, 14],
    [{ shortestEdge: 256 }, 455, 256],
    [{ shortestEdge: 800, maxEdge: 1333 }, 1333, 749],
    [{ maxEdge: 1000 }, 160, 90],
    [{ multipleOf: 64 }, 128, 64],
    [{ maxEdge: 1, multipleOf: 32 }, 32, 32],
  ])('resizes 160 x 90 with %j to %d x %d', (options, width, height) => {
    expect(imageToTensor(createNoiseImage(160, 90, 1), { ...options, ...GRAY_BYTES }).shape).toEqual([
      1,
      1,
      height,
      width,
    ]);
  });

  test('returns an empty tensor for an empty image or crop', () => {
    expectTensor(imageToTensor(createImage(0, 4, [])), 'float32', [1, 3, 4, 0], []);
    const x = imageToTensor(createNoiseImage(2, 2, 3), { crop: { x: 2, y: 1, width: 0, height: 1 } });
    expect(x).toMatchObject({ shape: [1, 3, 1, 0], transform: { scaleX: 1, scaleY: 1, offsetX: -2, offsetY: -1 } });
  });

  test('pads an empty image', () => {
    expect(getPixels(createImage(0, 1, []), { padTo: { width: 1, height: 2 } })).toEqual([0, 0, 0, 0, 0, 0]);
  });
});

describe('imageToTensor values', () => {
  test.each([
    {},
    { std: [1, -2, 3] },
    { mean: 0.5, std: 0.5 },
    { mean: [0.485, 0.456, 0.406], std: Float64Array.of(0.229, 0.224, 0.225) },
    { scale: 1, mean: [128, 0, 255], std: -127.5 },
    { scale: 0, mean: 3 },
  ])('are float64 arithmetic rounded to float32, including the padding: %j', (normalization) => {
    const { scale = 1 / 255, mean = 0, std = 1 } = normalization;
    const image = createImage(256, 1, Array(256).keys());
    for (const layout of ['NCHW', 'NHWC']) {
      const options = { width: 259, height: 1, fit: 'contain', padValue: 114, layout };
      const { shape, data } = computeReferencePixels(image, options);
      const expected = Array.from(data, (pixel, i) => {
        const c = layout === 'NHWC' ? i % 3 : floor(i / 259);
        return fround((pixel * scale - (mean[c] ?? mean)) / (std[c] ?? std));
      });
      const x = runEverywhere(image, { ...options, ...normalization });
      expectTensor(x, 'float32', shape, expected, { rtol: 2 ** -23 });
      expect(expected.filter((value, i) => value !== x.data[i]).length).toBeLessThan(expected.length / 50);
    }
  });

  test('are 0 in the padding of padTo', () => {
    const options = { channels: 'gray', mean: 0.5, std: 0.5, padTo: { width: 2, height: 2 } };
    expectTensor(runEverywhere(createImage(1, 1, [0]), options), 'float32', [1, 1, 2, 2], [-1, 0, 0, 0]);
  });

  test.each(['NCHW', 'NHWC'])('in %s are narrowed and quantized as cast and quantize do', (layout) => {
    const image = createNoiseImage(40, 30, 4);
    const geometry = { width: 1100, height: 21, fit: 'contain', padTo: { width: 1103, height: 22 } };
    const options = { ...geometry, mean: [0.4, 0.5, 0.6], std: 0.25, layout };
    const floats = imageToTensor(image, options);
    const halves = runEverywhere(image, { ...options, dtype: 'float16' }).data;
    expect(halves[Symbol.toStringTag]).toBe('Float16Array');
    expectSameResult(halves, cast(floats, { dtype: 'float16' }).data);
    for (const dtype of ['uint8', 'int8', 'int16', 'int32']) {
      for (const zeroPoint of [7, 2 ** 30]) {
        const parameters = { scale: 8 / 255, zeroPoint, dtype };
        const quantized = runEverywhere(image, { ...options, quantize: parameters });
        expectSameResult(quantized.data, quantize(floats, parameters).data);
      }
    }
  });

  test('are narrowed and quantized likewise for every pixel format', () => {
    checkProperty(60, (random) => {
      // Only large tensors use tables.
      const minSide = random.pickOne([1, 91]);
      const drawSide = () => minSide + random.nextInt(0, 25);
      const image = drawImage(random, drawSide(), drawSide());
      const options = {
        ...random.pickOne([{}, { mean: 0.5, std: 0.5 }]),
        width: random.pickOne([undefined, drawSide()]),
        filter: random.pickOne(['pillow-bilinear', 'pillow-nearest', 'opencv-linear']),
        channels: random.pickOne(['rgb', 'bgr', 'gray']),
        layout: random.pickOne(['NCHW', 'NHWC']),
      };
      const floats = imageToTensor(image, options);
      const halves = runEverywhere(image, { ...options, dtype: 'float16' });
      expectSameResult(halves.data, cast(floats, { dtype: 'float16' }).data);
      // The first two only shift the levels, unless they are normalized.
      const [dtype, zeroPoint] = random.pickOne([
        ['int8', -128],
        ['uint8', 0],
        ['uint8', 3],
        ['int16', 0],
      ]);
      const parameters = { scale: 1 / 255, zeroPoint, dtype };
      const quantized = runEverywhere(image, { ...options, quantize: parameters });
      expectSameResult(quantized.data, quantize(floats, parameters).data);
    });
  });

  test('are equal in every plane of a large, padded gray image', () => {
    const image = createNoiseImage(1500, 20, 1);
    const options = { mean: 0.5, std: 0.5, padTo: { width: 1503, height: 50 } };
    const plane = [...imageToTensor(image, { ...options, channels: 'gray' }).data];
    expectSameResult(runEverywhere(image, options).data, Float32Array.from([plane, plane, plane].flat()));
  });
});

describe('imageToTensor rejects', () => {
  const image = createNoiseImage(4, 3, 3);
  const crop = { x: 1, y: 1, width: 3, height: 2 };
  const quantization = { scale: 1, dtype: 'int8' };

  test.each([
    [null, TypeError, /image must be an object/],
    [{ bitmap: image, width: 4, height: 3 }, TypeError, /Jimp, pass its bitmap/],
    [{ ...image, data: new Float32Array(36) }, TypeError, /image.data .* Float32Array/],
    [{ ...image, width: undefined }, TypeError, /image.width/],
    [{ ...image, width: -4, height: -3 }, RangeError, /image.width .* -4/],
    [{ ...image, width: 5 }, RangeError, /1 to 4 channels .* 5 x 3 .* 36/],
    [{ ...image, width: 0 }, RangeError, /1 to 4 channels/],
    [{ ...image, channels: 1 }, RangeError, /image.data must have length 12 .* 36/],
    [{ ...image, channels: 5 }, RangeError, /image.channels .* 5/],
    [{ ...image, channels: 3, format: 'RGBA' }, RangeError, /image.channels must be 4/],
    [{ ...image, format: 'I444' }, RangeError, /image.format .* "I444"/],
    [{ ...image, stride: 12 }, RangeError, /image.stride .* channels or format/],
    [{ ...image, channels: 3, stride: 11 }, RangeError, /image.stride .* 12 .* 11/],
    [{ ...image, channels: 3, stride: 13 }, RangeError, /length 38 to 39 .* 36/],
    [{ data: image.data, info: { width: 4, height: 3, channels: 4 } }, RangeError, /length 48/],
    [createImage(0, 0, []), RangeError, /image must not be empty/],
  ])('image %#', (invalidImage, ErrorClass, pattern) =>
    expectError(() => imageToTensor(invalidImage, { width: 2 }), ErrorClass, /^imageToTensor: /, pattern),
  );

  test.each([
    [{ width: 0 }, RangeError, /width .* 0/],
    [{ height: 2.5 }, TypeError, /height .* 2.5/],
    [{ width: 2 ** 31 - 1 }, RangeError, /2147483647/],
    [{ height: 2 ** 31 - 1, centerCrop: { width: 4, height: 3 } }, RangeError, /height must resize/],
    [{ width: 1, height: 2 ** 31 - 1, fit: 'cover' }, RangeError, /cover/],
    [{ width: 2, fit: 'contain' }, RangeError, /"contain" requires both .* only width/],
    [{ fit: 'cover' }, RangeError, /"cover" requires both/],
    [{ shortestEdge: 2, height: 5 }, RangeError, /mutually exclusive .* height 5/],
    [{ shortestEdge: 2 ** 31 - 1 }, RangeError, /shortestEdge/],
    [{ maxEdge: 0 }, RangeError, /maxEdge .* 0/],
    [{ multipleOf: -1 }, RangeError, /multipleOf .* -1/],
    [{ centerCrop: { width: 5, height: 1 } }, RangeError, /centerCrop .* 4 x 3, received 5 x 1/],
    [{ centerCrop: 2 }, TypeError, /centerCrop must be an object/],
    [{ padTo: { width: 4, height: 2 } }, RangeError, /padTo .* 4 x 3, received 4 x 2/],
    [{ filter: 'bilinear' }, RangeError, /filter .* "bilinear"/],
    [{ crop: { ...crop, x: 3.5 } }, RangeError, /crop must overlap .* width is 4/],
    [{ crop: { ...crop, y: -2 } }, RangeError, /crop must overlap .* y -2/],
    [{ crop: { ...crop, x: Number.NaN } }, RangeError, /crop.x must be finite/],
    [{ crop: { ...crop, height: -1 } }, RangeError, /crop.height .* -1/],
    [{ crop: { x: 0, y: 0 } }, TypeError, /crop.width/],
    [{ background: 'white' }, RangeError, /background .* "white"/],
    [{ background: [0, 0] }, RangeError, /background/],
    [{ background: [0, 256, 0] }, RangeError, /background .* 256/],
    [{ padValue: -1 }, RangeError, /padValue .* -1/],
    [{ mean: [0.5] }, RangeError, /mean .* 3 channels/],
    [{ mean: [0, 0, 0], channels: 'gray' }, RangeError, /mean/],
    [{ mean: [0, '1', 0] }, TypeError, /mean\[1\] .* string "1"/],
    [{ mean: Number.NaN }, RangeError, /mean must be finite/],
    [{ std: [1, 0, 1] }, RangeError, /std must not be zero/],
    [{ scale: 1e300 }, RangeError, /range of float32/],
    [{ dtype: 'uint8', scale: 1 }, RangeError, /scale .* "uint8"/],
    [{ dtype: 'uint8', mean: 0 }, RangeError, /mean .* "uint8"/],
    [{ dtype: 'uint8', std: 1 }, RangeError, /std .* "uint8"/],
    [{ dtype: 'int8' }, RangeError, /dtype/],
    [{ dtype: 'float16', quantize: quantization }, RangeError, /dtype and quantize/],
    [{ quantize: { ...quantization, scale: 0 } }, RangeError, /quantize.scale/],
    [{ quantize: { scale: 1 } }, TypeError, /quantize.dtype/],
  ])('%j, and does not modify out', (options, ErrorClass, pattern) => {
    const out = new Float32Array(36);
    expectError(() => imageToTensor(image, { ...options, out }), ErrorClass, /^imageToTensor: /, pattern);
    expect(out.some(Boolean)).toBe(false);
  });
});
