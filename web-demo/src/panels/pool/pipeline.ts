import { averagePool, type ImageLike, imageToTensor, maxPool, type Tensor } from 'tensorlane';

export interface PoolSettings {
  op: 'max' | 'average';
  kernel: number;
  stride: number;
  padding: number;
  dilation: number;
}

export function prepareImage(image: ImageLike) {
  return imageToTensor(image, { maxEdge: 480, layout: 'NHWC' });
}

export function poolTensor(x: Tensor<'float32'>, { op, kernel, stride, padding, dilation }: PoolSettings) {
  const options = {
    kernelShape: [kernel, kernel],
    strides: [stride, stride],
    pads: [padding, padding, padding, padding],
    dilations: [dilation, dilation],
    layout: 'NHWC' as const,
  };
  return op === 'max' ? maxPool(x, options) : averagePool(x, options);
}
