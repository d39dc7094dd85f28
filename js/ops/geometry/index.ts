export { type DecodeTextBoxesOptions, decodeTextBoxes, type TextBoxes } from './decode-text-boxes.js';
export { estimateSimilarity } from './estimate-similarity.js';
export { type MapPointsOptions, mapPoints } from './map-points.js';
export { type WarpedImage, type WarpImageOptions, warpImage } from './warp-image.js';
