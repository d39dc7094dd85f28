// Speech enhancement with the streaming GTCRN model, which takes one STFT frame per run.
import * as ort from 'onnxruntime-web';
import { concat, istft, slice, stft, type Tensor, type TensorLike } from 'tensorlane';
import { createZeros, loadSession } from './session.ts';

const N_FFT = 512;
const FRAMING = {
  nFft: N_FFT,
  hopLength: N_FFT / 2,
  window: Float32Array.from({ length: N_FFT }, (_, i) => Math.sin((Math.PI * i) / N_FFT)),
};

/** Removes the noise from mono samples at 16 kHz. */
export async function denoise(modelUrl: URL, samples: TensorLike): Promise<Tensor<'float32'>> {
  const session = await loadSession(modelUrl);
  let caches = {
    conv_cache: createZeros([2, 1, 16, 16, 33]),
    tra_cache: createZeros([2, 3, 1, 1, 16]),
    inter_cache: createZeros([2, 1, 33, 16]),
  };
  const spectrum = stft(samples, FRAMING);
  const frames: ort.Tensor[] = [];
  for (let index = 0; index < spectrum.shape[1]; index++) {
    const { data, shape } = slice(spectrum, { starts: [index], ends: [index + 1], axes: [1] });
    const outputs = await session.run({ mix: new ort.Tensor('float32', data, [1, ...shape]), ...caches });
    frames.push(outputs.enh);
    caches = {
      conv_cache: outputs.conv_cache_out,
      tra_cache: outputs.tra_cache_out,
      inter_cache: outputs.inter_cache_out,
    };
  }
  await session.release();
  return istft(concat(frames, { axis: 2 }), FRAMING);
}
