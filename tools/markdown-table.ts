/** A Markdown table. The first `textColumnCount` columns are left-aligned, and the others right-aligned. */
export function formatTable(header: string[], rows: (string | number)[][], textColumnCount = 1): string {
  const alignment = header.map((_, column) => (column < textColumnCount ? '---' : '--:'));
  return [header, alignment, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
