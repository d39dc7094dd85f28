/** From plugins/program.ts. */
declare module '*?program' {
  const program: import('./ui/program.ts').Program;
  export default program;
}

/** The bytes that each panel downloads on demand, from vite.config.ts. */
declare const DOWNLOAD_BYTES: Record<'readText' | 'faces' | 'sound' | 'benchmark', number>;
