export { type KaldiFbankOptions, kaldiFbank } from './kaldi-fbank.js';
export { type MelSpectrogramOptions, melSpectrogram } from './mel-spectrogram.js';
export { type WhisperLogMelOptions, whisperLogMel } from './whisper-log-mel.js';
