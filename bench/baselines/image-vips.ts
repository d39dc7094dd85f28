import type createVips from 'wasm-vips';
import { IN_BROWSER, locate } from '../harness/files.js';

type Vips = Awaited<ReturnType<typeof createVips>>;

let loading: Promise<Vips> | undefined;

/** Its workers load its own file by URL, so it must not be bundled. */
async function importVips(): Promise<Vips> {
  const specifier = IN_BROWSER ? locate('node_modules/wasm-vips/lib/vips-es6.js') : 'wasm-vips';
  const vips: Vips = await (await import(specifier)).default({ dynamicLibraries: [] });
  vips.concurrency(1);
  vips.Cache.max(0);
  return vips;
}

/** wasm-vips, which uses SIMD, with one worker and no operation cache. It is loaded at the first call. */
export function loadVips(): Promise<Vips> {
  loading ??= importVips();
  return loading;
}
