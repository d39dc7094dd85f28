import { tensor } from 'tensorlane';
import { countElements } from '../../support/random.js';

export const createPlane = (sizes, values, dtype = 'int32') => tensor(values, { shape: [1, 1, ...sizes], dtype });
export const createLine = (values, dtype = 'float32') => createPlane([values.length], values, dtype);

export function generatePlane(sizes, getValue) {
  return createPlane(
    sizes,
    Array.from({ length: countElements(sizes) }, (_, index) => getValue(index)),
  );
}

export const createRamp = (...sizes) => generatePlane(sizes, (index) => index);
