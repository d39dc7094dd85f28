// The five core ops. Run `npm test` or `npm run build` first, then `node examples/core-ops.ts`.
import { ctcGreedyDecode, dequantize, fill, maxPool, quantize, slidingWindow, toArray } from 'tensorlane';

const image = [
  [
    [
      [1, 5, 2, 0],
      [3, 4, 8, 6],
    ],
  ],
];
console.log('maxPool', maxPool(image, { kernelShape: [2, 2], strides: [2, 2] }).data);

const parameters = { scale: 0.5, zeroPoint: 128 };
const codes = quantize([0.25, -1, 99], { ...parameters, dtype: 'uint8' });
console.log('quantize', toArray(codes), 'and back', toArray(dequantize(codes, parameters)));

console.log('slidingWindow', toArray(slidingWindow(['to', 'be', 'or', 'not'], { width: 2 })));

// Five frames of two classes and the blank, which comes last.
const logits = [
  [
    [9, 0, 0],
    [9, 0, 0],
    [0, 0, 9],
    [9, 0, 0],
    [0, 9, 0],
  ],
];
console.log('ctcGreedyDecode', toArray(ctcGreedyDecode(logits).classes));

console.log('fill', toArray(fill(new Uint8Array(3), -3)));
