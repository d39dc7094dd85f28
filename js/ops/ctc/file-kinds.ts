// Files that people pass by mistake in place of a vocabulary or a language model.

/** A pattern for the start of a file, and what to say about it. */
export type FileKind = readonly [pattern: RegExp, description: string];

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: magic numbers
const COMMON_KINDS: readonly FileKind[] = [
  [/^\s*(<!--[^>]*>\s*)*<(!doctype|html[\s>]|head>|body[\s>]|\?xml)/i, 'an HTML or XML page; download the raw file'],
  [/^version https:\/\/git-lfs\./, 'a Git LFS pointer; run "git lfs pull", or download the raw file'],
  [
    /^(\d{3}: [\w ]+|(Entry|Repository|Revision) not found|Not Found|Invalid username or password\.)\s*$/,
    'an HTTP error message; check the URL',
  ],
  [/^\x1f[\x8b\ufffd]/, 'a gzip file; decompress it first'],
  [
    /^(PK\x03\x04|BZh\d1AY|.7zXZ\0|\([\xb5\ufffd]\/[\xfd\ufffd])/,
    'a zip, bzip2, xz or Zstandard file; decompress it first',
  ],
  [/^\{\\rtf/, 'an RTF document; save it as plain text'],
  [/^([\xff\xfe\ufffd]{2})?(([^\0]\0){2}|(\0[^\0]){2})/, 'UTF-16 text; save it as UTF-8'],
];
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: magic numbers

/** The description of the first of the common kinds or of `otherKinds` that `start` matches. */
export function findFileKind(start: string, otherKinds: readonly FileKind[]): string | undefined {
  return [...COMMON_KINDS, ...otherKinds].find(([pattern]) => pattern.test(start))?.[1];
}
