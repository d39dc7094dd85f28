// Tensors pass to and from ONNX Runtime and the DOM with no casts. onnxruntime-web and -node export this `Tensor`.
import * as ort from 'onnxruntime-common';
import { cast, createCtcDecoder, imageToTensor, init, padBatch, transpose } from 'tensorlane';
import { expectType } from './same.js';

declare const imageData: ImageData;
declare const session: ort.InferenceSession;

const x = imageToTensor(imageData, { height: 48, channels: 'bgr', mean: 0.5, std: 0.5 });
const input = new ort.Tensor(x.dtype, x.data, x.shape);
expectType(input.type).is<'float32'>();
expectType(transpose(input).dtype).is<'float32'>();

const half = imageToTensor(imageData, { dtype: 'float16' });
expectType(new ort.Tensor(half.dtype, half.data, half.shape).type).is<'float16'>();

const codes = imageToTensor(imageData, { quantize: { scale: 1, dtype: 'int8' } });
expectType(new ort.Tensor(codes.dtype, codes.data, codes.shape).type).is<'int8'>();

const { values: ids } = padBatch([[1], [2, 3]], { dtype: 'int64' });
expectType(new ort.Tensor(ids.dtype, ids.data, ids.shape).type).is<'int64'>();

const outputs = await session.run({ x: input });
createCtcDecoder({ vocabulary: ['', 'a'], blankIndex: 0, input: 'probs' }).decode(outputs.y);
cast(outputs.y, { dtype: 'float32', out: input });

await init({ module: await WebAssembly.compileStreaming(fetch('tensorlane.wasm')) });

// A result's data is no view of shared memory, so the DOM takes it.
new Blob([x.data]);
