import { readFileSync, writeFileSync } from 'node:fs';

/** Replaces the text between a Markdown file's `<!-- name -->` and `<!-- /name -->` markers. */
export function replaceMarkedSection(path: string, name: string, contents: string): void {
  const text = readFileSync(path, 'utf8');
  const section = new RegExp(`(?<=<!-- ${name} -->).*(?=<!-- /${name} -->)`, 's');
  if (!section.test(text)) throw new Error(`${path} has no <!-- ${name} --> section`);
  writeFileSync(
    path,
    text.replace(section, () => `\n\n${contents}\n\n`),
  );
}
