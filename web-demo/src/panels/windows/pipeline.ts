import { slidingWindow } from 'tensorlane';

export interface WindowSettings {
  text: string;
  width: number;
  step: number;
  padEnd: string | undefined;
}

/** Words and punctuation marks, also in scripts that have no spaces. */
export function splitWords(text: string): string[] {
  const segments = new Intl.Segmenter(undefined, { granularity: 'word' }).segment(text);
  return Array.from(segments, ({ segment }) => segment).filter((segment) => segment.trim());
}

export function createWindows(words: string[], { width, step, padEnd }: WindowSettings) {
  return slidingWindow({ dtype: 'string', shape: [words.length], data: words }, { width, step, padEnd });
}
