/** Adds a file input to the page, and calls `onFile` with each file that is chosen. */
export function addFileInput(accept: string, onFile: (file: File) => Promise<void>): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', accept });
  input.addEventListener('change', () => input.files?.[0] && onFile(input.files[0]));
  document.body.append(input);
}
