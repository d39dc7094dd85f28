// A reference implementation of pooling, which uses none of the library's code.
const { ceil, floor, max } = Math;
const { isNaN: isNan } = Number;

/** For each window along one axis: its non-padding indices, and its size with padding but without ceilMode overhang. */
function computeAxisWindows(size, axis, { kernelShape, strides, pads, dilations, autoPad = 'NOTSET', ceilMode }) {
  const [kernelSize, stride, dilation] = [kernelShape[axis], strides?.[axis] ?? 1, dilations?.[axis] ?? 1];
  const extent = (kernelSize - 1) * dilation + 1;
  let [begin, end] = [pads?.[axis] ?? 0, pads?.[kernelShape.length + axis] ?? 0];
  if (autoPad.startsWith('SAME')) {
    const totalPadding = max(0, (ceil(size / stride) - 1) * stride + extent - size);
    begin = (autoPad === 'SAME_UPPER' ? floor : ceil)(totalPadding / 2);
    end = totalPadding - begin;
  }
  const roundsUp = ceilMode && autoPad === 'NOTSET';
  let count = (roundsUp ? ceil : floor)((size + begin + end - extent) / stride) + 1;
  if (roundsUp && (count - 1) * stride >= size + begin) count--;
  return Array.from({ length: count }, (_, window) => {
    const indices = Array.from({ length: kernelSize }, (_, k) => window * stride - begin + k * dilation);
    return {
      indices: indices.filter((index) => index >= 0 && index < size),
      paddedSize: indices.filter((index) => index < size + end).length,
    };
  });
}

/** The output shape and each window's flat indices into x, or undefined if the op must throw. */
export function computeWindows(shape, options) {
  const firstSpatialAxis = options.layout === 'NHWC' ? 1 : 2;
  const axes = shape.map((size, axis) =>
    axis >= firstSpatialAxis && axis < firstSpatialAxis + shape.length - 2
      ? computeAxisWindows(size, axis - firstSpatialAxis, options)
      : computeAxisWindows(size, 0, { kernelShape: [1] }),
  );
  if (axes.some((axis) => axis.length === 0 || axis.some(({ indices }) => indices.length === 0))) return undefined;
  let windows = [{ indices: [0], paddedSize: 1 }];
  for (const [axis, axisWindows] of axes.entries()) {
    const products = [];
    for (const outer of windows) {
      for (const inner of axisWindows) {
        const indices = [];
        for (const i of outer.indices) for (const j of inner.indices) indices.push(i * shape[axis] + j);
        products.push({ indices, paddedSize: outer.paddedSize * inner.paddedSize });
      }
    }
    windows = products;
  }
  return { shape: axes.map((axis) => axis.length), windows };
}

/** The index of the first NaN, or else of the first maximum. */
export function findFirstMaximum(values, indices) {
  let maxIndex = indices[0];
  for (const index of indices) if (!isNan(values[maxIndex]) && !(values[index] <= values[maxIndex])) maxIndex = index;
  return maxIndex;
}

export function computeMean(values, { indices, paddedSize }, countIncludePad) {
  return indices.reduce((sum, index) => sum + values[index], 0) / (countIncludePad ? paddedSize : indices.length);
}

export function getColumnMajorIndex(shape, index) {
  let [outerIndex, position, planeSize] = [index, 0, 1];
  for (const size of shape.slice(2).reverse()) {
    position = position * size + (outerIndex % size);
    outerIndex = floor(outerIndex / size);
    planeSize *= size;
  }
  return outerIndex * planeSize + position;
}
