// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings, EnumCode } from './common.js';
import encodedBytes from './audio_features.wasm';

export const CENTER_PAD_MODE_NAMES = ["constant","reflect"] as const;
export type CenterPadMode = (typeof CENTER_PAD_MODE_NAMES)[number];

export const MEL_NORM_NAMES = ["none","slaney"] as const;
export type MelNorm = (typeof MEL_NORM_NAMES)[number];

export const KALDI_WINDOW_NAMES = ["povey","hamming","hann","rectangular"] as const;
export type KaldiWindow = (typeof KALDI_WINDOW_NAMES)[number];

export interface MelSpectrogramParams {
  sampleRate: number;
  fMin: number;
  fMax: number;
  power: number;
  preemphasis: number;
  nFft: number;
  hopLength: number;
  winLength: number;
  nMels: number;
  padMode: EnumCode<CenterPadMode>;
  norm: EnumCode<MelNorm>;
  center: boolean;
  htk: boolean;
}

export interface WhisperParams {
  nMels: number;
  seconds: number;
  sampleRate: number;
  nFft: number;
  hopLength: number;
}

export interface KaldiFbankParams {
  sampleRate: number;
  frameLengthMs: number;
  frameShiftMs: number;
  fMin: number;
  fMax: number;
  scale: number;
  nMels: number;
  window: EnumCode<KaldiWindow>;
  snipEdges: boolean;
}

export interface AstParams {
  mean: number;
  deviation: number;
  maxFrameCount: number;
}

export interface FeatureNormalization {
  epsilon: number;
  deviationEpsilon: number;
  padValue: number;
  correction: number;
  padFrameCount: number;
}

export interface PowerToDbParams {
  ref: number | undefined;
  amin: number;
  topDb: number;
}

export interface AudioFeaturesBindings extends CommonBindings {
  melSpectrogram(params: MelSpectrogramParams): number;
  parakeetLogMel(params: MelSpectrogramParams): number;
  whisperLogMel(params: WhisperParams): number;
  kaldiFbank(params: KaldiFbankParams): number;
  kaldiFbankRange(params: KaldiFbankParams, offset: number, size: number, firstStart: number, frameCount: number): number;
  astFbank(params: KaldiFbankParams, astParams: AstParams): number;
  powerToDb(params: PowerToDbParams): number;
  normalizeFeatures(params: FeatureNormalization): number;
}

/** @internal */
export const audioFeaturesModule = /* @__PURE__ */ defineModule<AudioFeaturesBindings>(encodedBytes, (raw, heap) => ({
  melSpectrogram(params) {
    const { view } = heap;
    view.setFloat64(1024, params.sampleRate, true);
    view.setFloat64(1032, params.fMin, true);
    view.setFloat64(1040, params.fMax, true);
    view.setFloat64(1048, params.power, true);
    view.setFloat64(1056, params.preemphasis, true);
    view.setInt32(1064, params.nFft, true);
    view.setInt32(1068, params.hopLength, true);
    view.setInt32(1072, params.winLength, true);
    view.setInt32(1076, params.nMels, true);
    view.setInt32(1080, params.padMode, true);
    view.setInt32(1084, params.norm, true);
    view.setUint8(1088, params.center ? 1 : 0);
    view.setUint8(1089, params.htk ? 1 : 0);
    return raw.melSpectrogram(1024);
  },
  parakeetLogMel(params) {
    const { view } = heap;
    view.setFloat64(1024, params.sampleRate, true);
    view.setFloat64(1032, params.fMin, true);
    view.setFloat64(1040, params.fMax, true);
    view.setFloat64(1048, params.power, true);
    view.setFloat64(1056, params.preemphasis, true);
    view.setInt32(1064, params.nFft, true);
    view.setInt32(1068, params.hopLength, true);
    view.setInt32(1072, params.winLength, true);
    view.setInt32(1076, params.nMels, true);
    view.setInt32(1080, params.padMode, true);
    view.setInt32(1084, params.norm, true);
    view.setUint8(1088, params.center ? 1 : 0);
    view.setUint8(1089, params.htk ? 1 : 0);
    return raw.parakeetLogMel(1024);
  },
  whisperLogMel(params) {
    const { view } = heap;
    view.setInt32(1024, params.nMels, true);
    view.setInt32(1028, params.seconds, true);
    view.setInt32(1032, params.sampleRate, true);
    view.setInt32(1036, params.nFft, true);
    view.setInt32(1040, params.hopLength, true);
    return raw.whisperLogMel(1024);
  },
  kaldiFbank(params) {
    const { view } = heap;
    view.setFloat64(1024, params.sampleRate, true);
    view.setFloat64(1032, params.frameLengthMs, true);
    view.setFloat64(1040, params.frameShiftMs, true);
    view.setFloat64(1048, params.fMin, true);
    view.setFloat64(1056, params.fMax, true);
    view.setFloat64(1064, params.scale, true);
    view.setInt32(1072, params.nMels, true);
    view.setInt32(1076, params.window, true);
    view.setUint8(1080, params.snipEdges ? 1 : 0);
    return raw.kaldiFbank(1024);
  },
  kaldiFbankRange(params, offset, size, firstStart, frameCount) {
    const { view } = heap;
    view.setFloat64(1024, params.sampleRate, true);
    view.setFloat64(1032, params.frameLengthMs, true);
    view.setFloat64(1040, params.frameShiftMs, true);
    view.setFloat64(1048, params.fMin, true);
    view.setFloat64(1056, params.fMax, true);
    view.setFloat64(1064, params.scale, true);
    view.setInt32(1072, params.nMels, true);
    view.setInt32(1076, params.window, true);
    view.setUint8(1080, params.snipEdges ? 1 : 0);
    return raw.kaldiFbankRange(1024, offset, size, firstStart, frameCount);
  },
  astFbank(params, astParams) {
    const { view } = heap;
    view.setFloat64(1024, params.sampleRate, true);
    view.setFloat64(1032, params.frameLengthMs, true);
    view.setFloat64(1040, params.frameShiftMs, true);
    view.setFloat64(1048, params.fMin, true);
    view.setFloat64(1056, params.fMax, true);
    view.setFloat64(1064, params.scale, true);
    view.setInt32(1072, params.nMels, true);
    view.setInt32(1076, params.window, true);
    view.setUint8(1080, params.snipEdges ? 1 : 0);
    view.setFloat64(1088, astParams.mean, true);
    view.setFloat64(1096, astParams.deviation, true);
    view.setInt32(1104, astParams.maxFrameCount, true);
    return raw.astFbank(1024, 1088);
  },
  powerToDb(params) {
    const { view } = heap;
    view.setUint8(1032, params.ref === undefined ? 0 : 1);
    if (params.ref !== undefined) { view.setFloat64(1024, params.ref, true); }
    view.setFloat64(1040, params.amin, true);
    view.setFloat64(1048, params.topDb, true);
    return raw.powerToDb(1024);
  },
  normalizeFeatures(params) {
    const { view } = heap;
    view.setFloat64(1024, params.epsilon, true);
    view.setFloat64(1032, params.deviationEpsilon, true);
    view.setFloat64(1040, params.padValue, true);
    view.setInt32(1048, params.correction, true);
    view.setInt32(1052, params.padFrameCount, true);
    return raw.normalizeFeatures(1024);
  },
}));
