// A computeReference implementation of pooling, with ONNX's padding rules or with ONNX Runtime's.
import { countElements } from '../harness/data.js';
import type { PoolingCase } from './pooling-cases.js';

export interface PoolingResult {
  values: ArrayLike<number>;
  indices?: ArrayLike<number | bigint>;
}

/** The padding and the number of windows along one axis. */
export interface AxisPadding {
  begin: number;
  end: number;
  count: number;
}

/** How ONNX Runtime's padding deviates from ONNX's. */
export const DEVIATIONS = ['SAME ignores dilation', 'SAME pads negatively', 'VALID applies ceilMode'] as const;
export type Deviation = (typeof DEVIATIONS)[number];

export function computePadding({ x, options }: PoolingCase, deviations: readonly Deviation[]): AxisPadding[] {
  const { kernelShape, strides, dilations, pads, autoPad, ceilMode } = options;
  return x.shape.slice(2).map((size, axis) => {
    const stride = strides[axis];
    const extent = (kernelShape[axis] - 1) * dilations[axis] + 1;
    let [begin, end] = [pads[axis], pads[kernelShape.length + axis]];
    if (autoPad.startsWith('SAME')) {
      const paddedExtent = deviations.includes('SAME ignores dilation') ? kernelShape[axis] : extent;
      const requiredPadding = (Math.ceil(size / stride) - 1) * stride + paddedExtent - size;
      const total = deviations.includes('SAME pads negatively') ? requiredPadding : Math.max(requiredPadding, 0);
      begin = Math.trunc((total + (autoPad === 'SAME_LOWER' ? 1 : 0)) / 2) + 0;
      end = total - begin;
    }
    const ceil = ceilMode && (autoPad !== 'VALID' || deviations.includes('VALID applies ceilMode'));
    const count = (ceil ? Math.ceil : Math.trunc)((size + begin + end - extent) / stride) + 1;
    return { begin, end, count: ceil && (count - 1) * stride >= size + begin ? count - 1 : count };
  });
}

/** A window of only padding gives NaN. */
export function computeReference(
  { op, x, options, flag }: PoolingCase,
  input: Float64Array,
  paddings: AxisPadding[],
): PoolingResult {
  const sizes = x.shape.slice(2);
  const planeSize = countElements(sizes);
  let windows = [{ elements: [{ index: 0, columnMajor: 0 }], paddedCount: 1 }];
  for (const [axis, { begin, end, count }] of paddings.entries()) {
    const [size, columnStride] = [sizes[axis], countElements(sizes.slice(0, axis))];
    windows = windows.flatMap((outer) =>
      Array.from({ length: count }, (_, window) => {
        const start = window * options.strides[axis] - begin;
        const allIndices = Array.from(
          { length: options.kernelShape[axis] },
          (_, i) => start + i * options.dilations[axis],
        );
        const validIndices = allIndices.filter((i) => i >= 0 && i < size);
        const elements = outer.elements.flatMap(({ index, columnMajor }) =>
          validIndices.map((i) => ({ index: index * size + i, columnMajor: columnMajor + i * columnStride })),
        );
        return { elements, paddedCount: outer.paddedCount * allIndices.filter((i) => i < size + end).length };
      }),
    );
  }
  const values: number[] = [];
  const indices: number[] = [];
  for (let planeOffset = 0; planeOffset < input.length; planeOffset += planeSize) {
    for (const { elements, paddedCount } of windows) {
      const windowValues = elements.map(({ index }) => input[planeOffset + index]);
      const mean = windowValues.reduce((sum, value) => sum + value, 0) / (flag ? paddedCount : windowValues.length);
      const maximum = Math.max(...windowValues);
      const maxElement = elements[windowValues.findIndex((value) => value === maximum || Number.isNaN(value))];
      values.push(!maxElement ? Number.NaN : op === 'averagePool' ? mean : maximum);
      indices.push(maxElement ? planeOffset + (flag ? maxElement.columnMajor : maxElement.index) : -1);
    }
  }
  return { values, indices: op === 'maxPoolWithIndices' ? indices : undefined };
}
