export { type ArgMaxOptions, argMax } from './arg-max.js';
export { type SampledToken, type SampleLogitsOptions, sampleLogits } from './sample-logits.js';
export { sigmoid } from './sigmoid.js';
export { logSoftmax, type SoftmaxOptions, softmax } from './softmax.js';
export { type StandardizeOptions, standardize } from './standardize.js';
export { type TopKOptions, type TopKResult, topK } from './top-k.js';
