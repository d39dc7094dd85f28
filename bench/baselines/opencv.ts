import type { CV } from '@techstark/opencv-js';
import { IN_BROWSER, locate } from '../harness/files.js';

let loading: Promise<CV> | undefined;

/** Its one file is a classic script, which a bundler has no reason to read. */
async function load(): Promise<CV> {
  const path = locate('node_modules/@techstark/opencv-js/dist/opencv.js');
  if (!IN_BROWSER) return (await import('node:module')).createRequire(path)(path);
  await new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement('script'), { src: path, onload, onerror }));
  });
  return Reflect.get(globalThis, 'cv');
}

/** OpenCV.js, which has one thread, loaded at the first call. */
export function loadOpenCv(): Promise<CV> {
  loading ??= load();
  return loading;
}
