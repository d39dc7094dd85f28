import type { Tensor } from 'tensorlane';
import speechUrl from '../../assets/speech.flac?url';
import { CaptureDevice } from '../../media/device.ts';
import { fetchSample } from '../../media/files.ts';
import { Card, type UpdateContext } from '../../ui/card.ts';
import { createRadioGroup, createSlider } from '../../ui/controls.ts';
import { h } from '../../ui/dom.ts';
import { InputError } from '../../ui/errors.ts';
import { formatCount, formatNumber } from '../../ui/format.ts';
import { MediaInput } from '../../ui/media-input.ts';
import type { Status } from '../../ui/status-bar.ts';
import { ModelWorker } from '../../workers/model-worker.ts';
import program from './example.ts?program';
import { computeSpectrogram, decodeAudio, mixToMono, resampleForModel, SAMPLE_RATE, type Segment } from './pipeline.ts';
import { createFrameViews, createSpectrogramView } from './views.ts';
import type { SpeechHandlers } from './worker.ts';

const MAX_SECONDS = 300;
/** Repeating the steps to time them would block the page on a longer sound. */
const MAX_TIMED_SECONDS = 30;
const EMPTY_RECORDING_MESSAGE = 'The recording is empty. Record for longer.';

interface Sound {
  file: Blob;
  audio: AudioBuffer;
  mono: Tensor<'float32'>;
  samples: Tensor<'float32'>;
  segments?: Segment[];
}

async function loadSound(file: Blob, failureMessage: string): Promise<Sound> {
  const audio = await decodeAudio(file).catch(() => {
    throw new InputError(failureMessage);
  });
  const mono = mixToMono(audio, MAX_SECONDS);
  return { file, audio, mono, samples: resampleForModel(mono, audio.sampleRate) };
}

function loadSoundFile(file: File): Promise<Sound> {
  return loadSound(file, `“${file.name}” is not a sound that this browser can open. Choose a WAV, MP3, FLAC or Ogg.`);
}

function describeAudio({ duration, numberOfChannels }: AudioBuffer): string {
  const prefix = duration > MAX_SECONDS ? `Showing the first ${MAX_SECONDS} s of ` : '';
  return `${prefix}${formatNumber(duration, 4)} s, ${formatCount(numberOfChannels, 'channel')}.`;
}

export function createSoundCard(): Card {
  const worker = new ModelWorker<SpeechHandlers>(
    () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
    'the Silero VAD model',
    DOWNLOAD_BYTES.sound,
  );
  const frameWidth = createRadioGroup('Frame width', [256, 400, 512, 1024], 400);
  const frameStep = createSlider('Frame step', 160, { min: 64, max: 1024, step: 32 });
  const bandCount = createSlider('Mel bands', 80, { min: 8, max: 128, step: 8 });
  const position = createSlider('Frames at, %', 63, { min: 0, max: 100 });
  const player = h('audio', { controls: '', 'aria-label': 'Play the sound' });
  let playerFile: Blob | undefined;
  let showRecordedSeconds = (_seconds: number): void => {};

  /** Resolves when the microphone is closed, which ends its MediaRecorder. */
  async function recordSound(): Promise<Sound> {
    const stream = await microphone.open();
    if (!stream.active) throw new InputError(EMPTY_RECORDING_MESSAGE);
    const recorder = new MediaRecorder(stream);
    const chunks: Blob[] = [];
    const start = performance.now();
    recorder.ondataavailable = ({ data }) => {
      chunks.push(data);
      if (recorder.state !== 'recording') return;
      const seconds = (performance.now() - start) / 1000;
      showRecordedSeconds(seconds);
      if (seconds >= MAX_SECONDS) microphone.close();
    };
    await new Promise((resolve) => {
      recorder.onstop = resolve;
      recorder.start(250);
    });
    return loadSound(new Blob(chunks, { type: chunks[0]?.type }), EMPTY_RECORDING_MESSAGE);
  }

  const microphone: CaptureDevice = new CaptureDevice(
    'microphone',
    () => input.select('Microphone', recordSound),
    () => microphone.close(),
  );
  const input = new MediaInput<Sound>({
    label: 'Sound',
    accept: 'audio/*,video/*',
    sampleName: 'Sample speech',
    loadSample: async () => loadSoundFile(await fetchSample(speechUrl)),
    loadFile: loadSoundFile,
    extraButtons: [microphone.button],
    onChange() {
      microphone.close();
      player.pause();
      worker.isRequested = true;
      card.refresh();
    },
  });

  async function update(context: UpdateContext): Promise<Status> {
    const settings = { frameWidth: frameWidth.value, frameStep: frameStep.value, bandCount: bandCount.value };
    context.showProgram(program, settings);
    showRecordedSeconds = (seconds) =>
      context.reportProgress(
        'Recording. Stop the microphone to see the result.',
        undefined,
        `${Math.floor(seconds)} s`,
      );
    const sound = await input.read(context);
    const { audio, mono, samples } = sound;
    if (playerFile !== sound.file) {
      URL.revokeObjectURL(player.src);
      player.src = URL.createObjectURL(sound.file);
      playerFile = sound.file;
    }
    const sampleCount = samples.data.length;
    if (sampleCount < settings.frameWidth) {
      throw new InputError(`This sound has ${sampleCount} samples. Lower Frame width, or choose a longer sound.`);
    }

    const decibels = computeSpectrogram(samples, settings);
    context.showTimes({});
    if (audio.duration <= MAX_TIMED_SECONDS) {
      context.addTimedStep('pcmToMono', () => mixToMono(audio));
      context.addTimedStep('resample', () => resampleForModel(mono, audio.sampleRate));
      context.addTimedStep('melSpectrogram, powerToDb', () => computeSpectrogram(samples, settings));
    }
    const view = createSpectrogramView(decibels, sampleCount / SAMPLE_RATE);
    context.showResult([view.element], createFrameViews(samples.data, settings, position.value / 100));
    if (!worker.isRequested) return worker.createPrompt('Find speech', () => card.refresh());

    if (!sound.segments) {
      await worker.load(context);
      sound.segments = await worker.request('findSpeech', samples, context.signal, (fraction) =>
        context.reportProgress('Finding speech…', fraction),
      );
    }
    view.showSegments(sound.segments);
    const message = `${describeAudio(audio)} Found ${formatCount(sound.segments.length, 'speech segment')}.`;
    return { message, kind: audio.duration > MAX_SECONDS ? 'warning' : 'info' };
  }

  const card = new Card({
    name: 'Sound',
    controls: [input, { element: player }, frameWidth, frameStep, bandCount, position],
    update,
    ...worker.cardOptions,
    onCancel() {
      microphone.close();
      worker.cardOptions.onCancel();
    },
  });
  input.acceptDrops(card.element);
  return card;
}
