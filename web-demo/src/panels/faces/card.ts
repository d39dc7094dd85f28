import type { RgbaImage } from 'tensorlane';
import portraitUrl from '../../../../examples/faces/astronaut.png';
import { CaptureDevice } from '../../media/device.ts';
import { fetchSample, formatImageSize, type LoadedImage, loadImageFile } from '../../media/files.ts';
import { Card, type UpdateContext } from '../../ui/card.ts';
import { createTimeList, type StepTimes } from '../../ui/code-view.ts';
import { createHint, createSlider } from '../../ui/controls.ts';
import { createContext2d, createFigure, createSvgElement, h } from '../../ui/dom.ts';
import { formatCount, formatPercent } from '../../ui/format.ts';
import { drawImage, drawWithOverlay } from '../../ui/images.ts';
import { MediaInput } from '../../ui/media-input.ts';
import type { Status } from '../../ui/status-bar.ts';
import { ModelWorker } from '../../workers/model-worker.ts';
import program from './example.ts?program';
import type { Face } from './pipeline.ts';
import type { FaceHandlers } from './worker.ts';

interface Detections {
  faces: Face[];
  crops: RgbaImage[];
  times: StepTimes;
}

function createFaceShapes({ box: [x1, y1, x2, y2], keypoints }: Face): SVGElement[] {
  const rectangle = createSvgElement('rect', { x: x1, y: y1, width: x2 - x1, height: y2 - y1 });
  return [rectangle, ...keypoints.map(([cx, cy]) => createSvgElement('circle', { cx, cy, r: (x2 - x1) / 32 }))];
}

function createView(frame: LoadedImage, detections?: Detections): HTMLElement {
  const { faces = [], crops = [], times = {} } = detections ?? {};
  const { element, overlay } = drawWithOverlay(frame.image, 'The image to search for faces');
  overlay.append(...faces.flatMap(createFaceShapes));
  const cropItems = crops.map((crop, index) =>
    h('li', {}, drawImage(crop, `Face ${index + 1}, aligned`), `score ${formatPercent(faces[index].score, 2)}`),
  );
  const figures = [
    createFigure('Aligned crops', '112 × 112', h('ul', { class: 'face-crops' }, ...cropItems)),
    createFigure('Time per frame', '', h('ul', { class: 'step-times' }, ...createTimeList(times))),
  ];
  const image = createFigure('Image', formatImageSize(frame), element);
  return h('div', { class: 'faces-view' }, image, h('div', {}, ...figures));
}

function captureFrame(video: HTMLVideoElement): LoadedImage {
  const context = createContext2d(video.videoWidth, video.videoHeight);
  context.drawImage(video, 0, 0);
  return { image: context.getImageData(0, 0, video.videoWidth, video.videoHeight) };
}

export function createFacesCard(): Card {
  const worker = new ModelWorker<FaceHandlers>(
    () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
    'the BlazeFace model',
    DOWNLOAD_BYTES.faces,
  );
  const scoreThreshold = createSlider('Minimum score', 0.5, { min: 0.3, max: 0.95, step: 0.05 });
  let lastFrame: LoadedImage | undefined;

  const loadSample = async () => loadImageFile(await fetchSample(portraitUrl));

  async function openCamera(): Promise<HTMLVideoElement> {
    const stream = await camera.open();
    stream.getVideoTracks()[0].addEventListener('ended', stopCamera);
    const video = Object.assign(h('video'), { srcObject: stream, muted: true, playsInline: true });
    await video.play();
    return video;
  }

  function stopCamera(): void {
    const frame = lastFrame;
    if (frame) input.select('Last frame', () => frame);
    else input.select('Sample portrait', loadSample);
  }

  const camera = new CaptureDevice('camera', () => input.select('Camera', openCamera), stopCamera);
  const input = new MediaInput<LoadedImage | HTMLVideoElement>({
    label: 'Image',
    accept: 'image/*',
    sampleName: 'Sample portrait',
    loadSample,
    loadFile: loadImageFile,
    extraButtons: [camera.button],
    onChange() {
      camera.close();
      lastFrame = undefined;
      worker.isRequested = true;
      card.refresh();
    },
  });

  async function update(context: UpdateContext): Promise<Status> {
    const settings = { scoreThreshold: scoreThreshold.value };
    context.showProgram(program, settings);
    const source = await input.read(context);
    const isLive = source instanceof HTMLVideoElement;
    const getFrame = () => (isLive ? captureFrame(source) : source);
    if (!lastFrame) context.showResult([createView(getFrame())]);
    if (!worker.isRequested) return worker.createPrompt('Find faces', () => card.refresh());

    await worker.load(context);
    if (isLive) context.clearProgress();
    else context.reportProgress('Finding faces…');
    const frame = getFrame();
    const detections = await worker.request('detectFaces', { image: frame.image, ...settings }, context.signal);
    context.showResult([createView(frame, detections)]);
    lastFrame = frame;
    if (isLive) requestAnimationFrame(() => context.signal.aborted || card.refresh());
    if (detections.faces.length > 0) return { message: `Found ${formatCount(detections.faces.length, 'face')}.` };
    return { kind: 'warning', message: 'No face was found. Use a closer view, or lower Minimum score.' };
  }

  const hint = createHint('The model is made for selfies: it misses faces that are a small part of the image.');
  const card = new Card({ name: 'Faces', controls: [input, scoreThreshold, hint], update, ...worker.cardOptions });
  input.acceptDrops(card.element);
  return card;
}
