export const IN_BROWSER = typeof document !== 'undefined';

/** The location of a file under bench/: a path in Node, which runs in that directory, and a URL in the browser. */
export function locate(path: string): string {
  return IN_BROWSER ? `/${path}` : `${process.cwd()}/${path}`;
}

export async function readBytes(path: string): Promise<Uint8Array<ArrayBuffer>> {
  if (IN_BROWSER) return new Uint8Array(await (await fetch(locate(path))).arrayBuffer());
  const { readFile } = await import('node:fs/promises');
  return new Uint8Array(await readFile(locate(path)));
}
