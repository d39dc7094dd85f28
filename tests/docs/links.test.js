// Every relative link of the manual leads to a file, and to a heading if it names one.
import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const PAGES = globSync(['*.md', 'docs/**/*.md', '{bench,web-demo,examples/*}/README.md']);

const readProse = (page) => readFileSync(page, 'utf8').replace(/^```.*?^```/gms, '');

function listAnchors(page) {
  return [...readProse(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
}

test.each(PAGES)('the links of %s', (page) => {
  const links = [...readProse(page).matchAll(/\]\((?!https?:)([^)\s]*)\)/g)].map(([, link]) => link);
  const brokenLinks = links.filter((link) => {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(target) || (anchor !== undefined && !listAnchors(target).includes(anchor));
  });
  expect(brokenLinks).toEqual([]);
});
