// Result types follow the dtype. This is compiled, and never run.
import * as lane from 'tensorlane';
import wasm from 'tensorlane/tensorlane.wasm';
import { expectType } from './same.js';

const floats = new Float32Array(4);
const halves = lane.cast(floats, { dtype: 'float16' });
const bytes = lane.tensor(new Uint8Array(4), { shape: [1, 1, 2, 2] });
const image = { data: new Uint8ClampedArray(4), width: 1, height: 1 };

// The check itself can fail.
// @ts-expect-error
expectType(halves.data).is<lane.DataTypes['float32']>();
// @ts-expect-error
expectType(JSON.parse('')).is<lane.DataTypes['float32']>();

// Tensors
expectType(halves.data).is<lane.DataTypes['float16']>();
expectType(bytes).is<lane.Tensor<'uint8'>>();
expectType(lane.tensor([[1, 2]]).data).is<lane.DataTypes['float64']>();
expectType(lane.tensor([1], { dtype: 'int64' }).data).is<lane.DataTypes['int64']>();
expectType(lane.fill(['a'], 'b').data).is<string[]>();
expectType(lane.full([2], 0).data).is<lane.DataTypes['float32']>();
expectType(lane.full([2], 0, { dtype: 'int8' }).data).is<lane.DataTypes['int8']>();
expectType(lane.createWorkspace({ bytes: 64 }).tensor('int16', [2]).data).is<lane.DataTypes['int16']>();
expectType(lane.init({ module: wasm })).is<Promise<void>>();
// @ts-expect-error: not a dtype
lane.cast(floats, { dtype: 'float' });

// Checking `dtype` narrows `data`.
declare const anyTensor: lane.Tensor;
if (anyTensor.dtype === 'int64') expectType(anyTensor.data).is<lane.DataTypes['int64']>();
const transposed = lane.transpose(anyTensor);
if (transposed.dtype === 'float32') expectType(transposed.data).is<lane.DataTypes['float32']>();

// `toArray` of a result can be iterated without a cast.
for (const value of lane.toArray(lane.argMax(floats))) value.valueOf();

// `undefined` means absent, under `exactOptionalPropertyTypes` too.
lane.softmax(floats, { axis: undefined, out: undefined });
lane.imageToTensor(image, { width: undefined, crop: undefined, quantize: undefined });

// Quantization
expectType(lane.quantize(floats, { scale: 1, dtype: 'int8' }).data).is<lane.DataTypes['int8']>();
expectType(lane.quantize(1.5, { scale: 1, dtype: 'int8' })).is<number>();
expectType(lane.dequantize(bytes, { scale: 1 }).data).is<lane.DataTypes['float32']>();
expectType(lane.quantizeLinear(floats, { scale: 1 }).dtype).is<'uint8'>();
expectType(lane.quantizeLinear(floats, { scale: 1, zeroPoint: new Int16Array(1) }).dtype).is<'int16'>();
expectType(lane.quantizeLinear(floats, { scale: 1, dtype: 'int4' }).dtype).is<'int4'>();
expectType(lane.dequantizeLinear(bytes, { scale: 1 }).dtype).is<'float32'>();
expectType(lane.dequantizeLinear(bytes, { scale: halves }).dtype).is<'float16'>();
expectType(lane.dynamicQuantizeLinear(floats).values.dtype).is<'uint8'>();
// @ts-expect-error: only quantizeLinear has it
lane.quantize(floats, { scale: 1, dtype: 'uint16' });

// Windows
expectType(lane.slidingWindow(floats, { width: 2 }).data).is<lane.DataTypes['float32']>();
expectType(lane.slidingWindow(['a'], { width: 2 }).data).is<string[]>();
expectType(lane.unfold(bytes, { axis: 2, width: 2 }).dtype).is<'uint8'>();
expectType(lane.createWindowStream({ width: 2 }).push(floats).data).is<lane.DataTypes['float32']>();
expectType(lane.pad(halves, { pads: [1, 1] }).dtype).is<'float16'>();
expectType(lane.transpose(bytes).dtype).is<'uint8'>();
expectType(lane.padBatch([floats]).values.dtype).is<'float32'>();
expectType(lane.padBatch([floats]).mask.dtype).is<'int32'>();
expectType(lane.padBatch([[1]], { dtype: 'int64', maskDtype: 'bool' })).is<lane.PaddedBatch<'int64', 'bool'>>();

// CTC
const decoder = lane.createCtcDecoder({ ...lane.parseVocabulary('a', { format: 'paddleocr' }), input: 'probs' });
expectType(lane.ctcGreedyDecode(halves).classes.data).is<lane.DataTypes['int32']>();
expectType(decoder.decode(floats, { beamWidth: 4 }).text).is<string>();

// Images
expectType(lane.imageToTensor(image).data).is<lane.DataTypes['float32']>();
expectType(lane.imageToTensor(image, { height: 48 }).dtype).is<'float32'>();
expectType(lane.imageToTensor(image, { dtype: 'float16' }).dtype).is<'float16'>();
expectType(lane.imageToTensor(image, { quantize: { scale: 1, dtype: 'int8' } }).data).is<lane.DataTypes['int8']>();

// Pooling
expectType(lane.maxPool(bytes, { kernelShape: [2, 2] }).data).is<lane.DataTypes['uint8']>();
expectType(lane.maxPoolWithIndices(halves, { kernelShape: [2] }).values.dtype).is<'float16'>();
expectType(lane.maxPoolWithIndices(halves, { kernelShape: [2] }).indices.data).is<lane.DataTypes['int32']>();
expectType(lane.averagePool([[[1, 2]]], { kernelShape: [2] }).data).is<lane.DataTypes['float64']>();
expectType(lane.findPeaks(halves).scores.dtype).is<'float16'>();
expectType(lane.outputShape.maxPool([1, 1, 4], { kernelShape: [2] })).is<number[]>();
// @ts-expect-error: ONNX's spelling
lane.maxPool(bytes, { kernel_shape: [2, 2] });

// Audio
expectType(lane.melSpectrogram([0.5], { sampleRate: 16000 }).data).is<lane.DataTypes['float32']>();
expectType(lane.whisperLogMel(floats).data).is<lane.DataTypes['float32']>();
expectType(lane.kaldiFbank(halves).data).is<lane.DataTypes['float32']>();

// Scores and detections
expectType(lane.softmax(halves).dtype).is<'float16'>();
expectType(lane.logSoftmax([1, 2]).data).is<lane.DataTypes['float64']>();
expectType(lane.argMax(floats).data).is<lane.DataTypes['int32']>();
expectType(lane.topK(bytes, { k: 1 }).values.data).is<lane.DataTypes['uint8']>();
expectType(lane.topK(bytes, { k: 1 }).indices.data).is<lane.DataTypes['int32']>();
expectType(lane.resizeArgMax(floats, { width: 2, height: 2 }).data).is<lane.DataTypes['int32']>();
expectType(lane.nms(floats, floats, { iouThreshold: 0.5 }).data).is<lane.DataTypes['int32']>();
expectType(lane.decodeYolo(floats, { transform: lane.imageToTensor(image).transform }).boxes.data).is<
  lane.DataTypes['float32']
>();
