// Generated from cpp/ by `npm run build`. Do not edit.
import { defineModule } from '../runtime/module.js';
import type { CommonBindings, EnumCode } from './common.js';
import encodedBytes from './ctc.wasm';

export const CTC_INPUT_KIND_NAMES = ["logits","logProbs","probs"] as const;
export type CtcInputKind = (typeof CTC_INPUT_KIND_NAMES)[number];

export interface CtcAlphabet {
  classCount: number;
  blankIndex: number;
  secondBlankIndex: number | undefined;
  input: EnumCode<CtcInputKind>;
}

export interface CtcSearchParameters {
  beamWidth: number;
  nBest: number;
  minTokenLogProb: number;
  hotwordWeight: number;
  alpha: number;
  beta: number;
  unknownWordPenalty: number;
}

export interface CtcBindings extends CommonBindings {
  ctcCompileHotwords(): number;
  ctcDecode(alphabet: CtcAlphabet, parameters: CtcSearchParameters): number;
  ctcDecodeBatch(alphabet: CtcAlphabet, parameters: CtcSearchParameters): number;
  ctcDecodeChunk(alphabet: CtcAlphabet, parameters: CtcSearchParameters, firstNewLink: number, bufferLength: number): number;
  ctcAlign(alphabet: CtcAlphabet): number;
}

/** @internal */
export const ctcModule = /* @__PURE__ */ defineModule<CtcBindings>(encodedBytes, (raw, heap) => ({
  ctcDecode(alphabet, parameters) {
    const { view } = heap;
    view.setInt32(1024, alphabet.classCount, true);
    view.setInt32(1028, alphabet.blankIndex, true);
    view.setUint8(1036, alphabet.secondBlankIndex === undefined ? 0 : 1);
    if (alphabet.secondBlankIndex !== undefined) { view.setInt32(1032, alphabet.secondBlankIndex, true); }
    view.setInt32(1040, alphabet.input, true);
    view.setInt32(1048, parameters.beamWidth, true);
    view.setInt32(1052, parameters.nBest, true);
    view.setFloat64(1056, parameters.minTokenLogProb, true);
    view.setFloat64(1064, parameters.hotwordWeight, true);
    view.setFloat64(1072, parameters.alpha, true);
    view.setFloat64(1080, parameters.beta, true);
    view.setFloat64(1088, parameters.unknownWordPenalty, true);
    return raw.ctcDecode(1024, 1048);
  },
  ctcDecodeBatch(alphabet, parameters) {
    const { view } = heap;
    view.setInt32(1024, alphabet.classCount, true);
    view.setInt32(1028, alphabet.blankIndex, true);
    view.setUint8(1036, alphabet.secondBlankIndex === undefined ? 0 : 1);
    if (alphabet.secondBlankIndex !== undefined) { view.setInt32(1032, alphabet.secondBlankIndex, true); }
    view.setInt32(1040, alphabet.input, true);
    view.setInt32(1048, parameters.beamWidth, true);
    view.setInt32(1052, parameters.nBest, true);
    view.setFloat64(1056, parameters.minTokenLogProb, true);
    view.setFloat64(1064, parameters.hotwordWeight, true);
    view.setFloat64(1072, parameters.alpha, true);
    view.setFloat64(1080, parameters.beta, true);
    view.setFloat64(1088, parameters.unknownWordPenalty, true);
    return raw.ctcDecodeBatch(1024, 1048);
  },
  ctcDecodeChunk(alphabet, parameters, firstNewLink, bufferLength) {
    const { view } = heap;
    view.setInt32(1024, alphabet.classCount, true);
    view.setInt32(1028, alphabet.blankIndex, true);
    view.setUint8(1036, alphabet.secondBlankIndex === undefined ? 0 : 1);
    if (alphabet.secondBlankIndex !== undefined) { view.setInt32(1032, alphabet.secondBlankIndex, true); }
    view.setInt32(1040, alphabet.input, true);
    view.setInt32(1048, parameters.beamWidth, true);
    view.setInt32(1052, parameters.nBest, true);
    view.setFloat64(1056, parameters.minTokenLogProb, true);
    view.setFloat64(1064, parameters.hotwordWeight, true);
    view.setFloat64(1072, parameters.alpha, true);
    view.setFloat64(1080, parameters.beta, true);
    view.setFloat64(1088, parameters.unknownWordPenalty, true);
    return raw.ctcDecodeChunk(1024, 1048, firstNewLink, bufferLength);
  },
  ctcAlign(alphabet) {
    const { view } = heap;
    view.setInt32(1024, alphabet.classCount, true);
    view.setInt32(1028, alphabet.blankIndex, true);
    view.setUint8(1036, alphabet.secondBlankIndex === undefined ? 0 : 1);
    if (alphabet.secondBlankIndex !== undefined) { view.setInt32(1032, alphabet.secondBlankIndex, true); }
    view.setInt32(1040, alphabet.input, true);
    return raw.ctcAlign(1024);
  },
}));
