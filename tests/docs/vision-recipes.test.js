import { imageToTensor } from 'tensorlane';
import { expectSameResult } from '../support/memory-kinds.js';
import { expectTensor } from '../support/values.js';
import { createOutput, createSession, testRecipes } from './recipes.js';

const IMAGENET = { mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225] };
const LETTERBOX = { width: 640, height: 640, fit: 'contain', filter: 'opencv-linear', padValue: 114 };

// Letterboxed to 640 × 640, this image is scaled by 10 and starts at y = 160.
const image = {
  data: new Uint8ClampedArray(64 * 32 * 4).map((_, i) => (i % 4 === 3 ? 255 : (i * i) % 251)),
  width: 64,
  height: 32,
};
const YOLO_BOX = [320, 320, 200, 100];
const IMAGE_BOX = [22, 11, 42, 21];

function expectInput(session, options) {
  const { dtype, shape, data } = imageToTensor(image, options);
  expectSameResult(session.inputs[0], { dtype, shape, data });
}

testRecipes('vision', {
  async 'Page OCR'(runRecipe) {
    const isText = (x, y) => x >= 8 && x < 56 && ((y >= 4 && y < 9) || (y >= 20 && y < 25));
    const detector = createSession(['x'], { map: createOutput([1, 1, 32, 64], (i) => +isText(i % 64, i >> 6)) });
    const frames = [1, 0, 1, 3, 2].flatMap((best) => [0, 1, 2, 3].map((id) => (id === best ? 0.7 : 0.1)));
    const recognizer = createSession(['x'], { probs: createOutput([1, 5, 4], frames) });
    const { lines } = await runRecipe({ image, detector, recognizer, dictionary: 'a\nb' }, 'lines');
    expect(lines).toEqual(['aa b', 'aa b']);
    expect(recognizer.inputs[0].shape.slice(0, 3)).toEqual([1, 3, 48]);
  },

  async Faces(runRecipe) {
    // Anchor 0 is at (4, 4).
    const face = [60, 60, 40, 40, 50, 50, 70, 50, 60, 60, 60, 70, 40, 55, 80, 55];
    const session = createSession(['input'], {
      'Identity:0': createOutput([1, 512, 1], (i) => (i === 0 ? 5 : -5)),
      'Identity_1:0': createOutput([1, 384, 1], () => -5),
      'Identity_2:0': createOutput([1, 512, 16], (i) => face[i] ?? 0),
      'Identity_3:0': createOutput([1, 384, 16], () => 0),
    });
    const { boxes, crops } = await runRecipe({ image, session }, 'boxes, crops');
    expectTensor(boxes, 'float32', [1, 4], [22, 6, 42, 26], { atol: 1e-4 });
    expect(crops.map(({ width, height }) => [width, height])).toEqual([[112, 112]]);
  },

  async 'YOLO detection'(runRecipe) {
    // The second box has an IoU of 0.6 with the first, so only Ultralytics' threshold keeps it.
    const output0 = createOutput([1, 6, 2], [320, 370, 320, 320, 200, 200, 100, 100, 0, 0, 0.75, 0.5]);
    const session = createSession(['images'], { output0 });
    const { boxes, scores, classes } = await runRecipe({ image, session }, 'boxes, scores, classes');
    expectInput(session, LETTERBOX);
    expectTensor(boxes, 'float32', [2, 4], [...IMAGE_BOX, 27, 11, 47, 21]);
    expect([...scores.data, ...classes.data]).toEqual([0.75, 0.5, 1, 1]);
  },

  async 'YOLO segmentation'(runRecipe) {
    const output0 = createOutput([1, 4 + 80 + 2, 1], (i) => YOLO_BOX[i] ?? { 9: 0.9, 84: 2, 85: -1 }[i] ?? 0);
    const session = createSession(['images'], { output0, output1: createOutput([1, 2, 8, 8], () => 1) });
    const { classes, masks } = await runRecipe({ image, session }, 'classes, masks');
    const isInside = (x, y) => x >= 22 && x < 42 && y >= 11 && y < 21;
    expect([...classes.data]).toEqual([5]);
    expectTensor(
      masks,
      'uint8',
      [1, 32, 64],
      Array.from({ length: 32 * 64 }, (_, i) => +isInside(i % 64, i >> 6)),
    );
  },

  async 'YOLO pose'(runRecipe) {
    const run = (score) => {
      const output0 = createOutput([1, 56, 1], [...YOLO_BOX, score, ...Array(17).fill([100, 260, 0.5]).flat()]);
      return runRecipe({ image, session: createSession(['images'], { output0 }) }, 'keypoints');
    };
    expectTensor((await run(0.9)).keypoints, 'float32', [1, 17, 3], Array(17).fill([10, 10, 0.5]).flat());
    expect((await run(0.1)).keypoints.shape).toEqual([0, 17, 3]);
  },

  async DETR(runRecipe) {
    const config = { image_processor_type: 'RTDetrImageProcessor', size: { height: 640, width: 640 } };
    const session = createSession(['pixel_values'], {
      logits: createOutput([1, 1, 2], [-3, 3]),
      pred_boxes: createOutput([1, 1, 4], [0.5, 0.5, 0.25, 0.5]),
    });
    const { boxes, classes } = await runRecipe({ image, session, config }, 'boxes, classes');
    expectTensor(boxes, 'float32', [1, 4], [24, 8, 40, 24], { atol: 1e-4 });
    expect([...classes.data]).toEqual([1]);
  },

  async 'Hugging Face config'(runRecipe) {
    const config = { feature_extractor_type: 'CLIPFeatureExtractor', size: 224, crop_size: 224 };
    const session = createSession(['pixel_values'], { image_embeds: createOutput([1, 2], [3, 4]) });
    const { embedding } = await runRecipe({ image, session, config }, 'embedding');
    expect(session.inputs[0].shape).toEqual([1, 3, 224, 224]);
    expectTensor(embedding, 'float32', [1, 2], [0.6, 0.8], { atol: 1e-6 });
  },

  async 'ImageNet classifier'(runRecipe) {
    const session = createSession(['input'], { logits: createOutput([1, 6], [1, 4, 2, 8, 0, 5].map(Math.log)) });
    const { values, indices } = await runRecipe({ image, session }, 'values, indices');
    const resized = { width: 512, height: 256 };
    const { data } = imageToTensor(image, { ...resized, dtype: 'uint8', layout: 'NHWC' });
    const crop = { x: 144, y: 16, width: 224, height: 224 };
    expectSameResult(session.inputs[0].data, imageToTensor({ ...resized, data }, { crop, ...IMAGENET }).data);
    expectTensor(values, 'float32', [1, 5], [0.4, 0.25, 0.2, 0.1, 0.05], { atol: 1e-6 });
    expect([...indices.data]).toEqual([3, 5, 1, 2, 0]);
  },

  async 'Semantic segmentation'(runRecipe) {
    const session = createSession(['pixel_values'], { logits: createOutput([1, 2, 1, 2], [1, 0, 0, 1]) });
    const { mask } = await runRecipe({ image, session }, 'mask');
    expectInput(session, { width: 512, height: 512, ...IMAGENET });
    expectTensor(
      mask,
      'int32',
      [32, 64],
      Array.from({ length: 32 * 64 }, (_, i) => +(i % 64 >= 32)),
    );
  },

  async 'Background removal'(runRecipe) {
    const session = createSession(['input'], { output: createOutput([1, 1, 1, 2], [0.2, 0.7]) });
    const { cutout } = await runRecipe({ image, session }, 'cutout');
    expect([...cutout.data.subarray(0, 4)]).toEqual([...image.data.subarray(0, 3), 0]);
    expect([...cutout.data.subarray(-4)]).toEqual([...image.data.subarray(-4)]);
  },

  async Depth(runRecipe) {
    const config = { image_processor_type: 'DPTImageProcessor', size: { height: 28, width: 28 } };
    const session = createSession(['pixel_values'], { predicted_depth: createOutput([1, 28, 28], (i) => i) });
    const { depth, picture } = await runRecipe({ image, session, config }, 'depth, picture');
    expect(depth.shape).toEqual([1, 32, 64]);
    expect([picture.data[0], picture.data.at(-2), picture.width]).toEqual([0, 255, 64]);
  },

  async 'Quantized classifier'(runRecipe) {
    const scores = { type: 'int8', dims: [1, 6], data: Int8Array.of(-128, 0, -64, -96, -112, -120) };
    const session = createSession(['input'], { scores });
    const parameters = { input: { scale: 1 / 127.5, zeroPoint: 0 }, output: { scale: 1 / 256, zeroPoint: -128 } };
    const { values, indices } = await runRecipe({ image, session, ...parameters }, 'values, indices');
    const pixels = imageToTensor(image, { width: 224, height: 224, layout: 'NHWC', dtype: 'uint8' }).data;
    expect(session.inputs[0].data.every((code, i) => (code - (pixels[i] - 127.5)) ** 2 === 0.25)).toBe(true);
    expect([...values.data]).toEqual([1 / 2, 1 / 4, 1 / 8, 1 / 16, 1 / 32]);
    expect([...indices.data]).toEqual([1, 2, 3, 4, 5]);
  },

  async 'Webcam loop'(runRecipe) {
    const session = createSession(['images'], { output0: createOutput([1, 5, 1], [...YOLO_BOX, 0.9]) });
    const drawnBoxes = [];
    const video = {
      videoWidth: image.width,
      videoHeight: image.height,
      requestVideoFrameCallback(callback) {
        video.paused = drawnBoxes.length === 2;
        callback();
      },
    };
    class VideoFrame {
      copyTo = async (destination) => destination.set(image.data);
      close() {}
    }
    await runRecipe({ session, video, VideoFrame, draw: ({ boxes }) => drawnBoxes.push([...boxes.data]) });
    expectInput(session, LETTERBOX);
    expect(drawnBoxes).toEqual([IMAGE_BOX, IMAGE_BOX]);
  },
});
