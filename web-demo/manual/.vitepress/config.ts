// The manual: the repository's own Markdown, with navigation and search.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type DefaultTheme, defineConfig, type MarkdownRenderer } from 'vitepress';
import { listFiles, ROOT } from '../../../tools/shell.ts';

/** The path at which the demo is served, such as `/tensorlane/`. VitePress cannot use a relative one. */
const DEMO_BASE = process.env.TENSORLANE_BASE ?? '/';

const SECTIONS: Record<string, string[]> = {
  Guide: ['README.md', 'docs/recipes.md', 'docs/recipes/*.md', 'docs/platforms.md', 'docs/coming-from.md'],
  Reference: ['docs/reference/basics.md', 'docs/reference/*.md'],
  Examples: ['examples/*/README.md'],
  'Speed and size': ['docs/performance.md', 'docs/bundle-size.md', 'docs/benchmarks/*.md', 'bench/README.md'],
  Development: ['CHANGELOG.md', 'CONTRIBUTING.md', 'docs/architecture.md', 'web-demo/README.md'],
  Internals: ['docs/internals/*.md'],
};

function createSidebarItem(file: string): DefaultTheme.SidebarItem {
  const [, title] = /^# (.*)/.exec(readFileSync(join(ROOT, file), 'utf8')) ?? [];
  return file === 'README.md' ? { text: 'Getting started', link: '/' } : { text: title, link: `/${file}` };
}

/** Points links at the README to the home page, and unlinks source files, which the site does not contain. */
function rewriteLinks(markdown: MarkdownRenderer): void {
  markdown.core.ruler.push('repository-links', ({ tokens, env }) => {
    const children = tokens.flatMap((token) => token.children ?? []);
    for (const [index, link] of children.entries()) {
      const [path, fragment = ''] = (link.type === 'link_open' ? (link.attrGet('href') ?? '') : '').split('#');
      if (!path || URL.canParse(path)) continue;
      const target = resolve(dirname(env.realPath ?? env.path), path);
      if (target === join(ROOT, 'README.md')) {
        link.attrSet('href', `/#${fragment}`);
      } else if (existsSync(join(target, 'README.md'))) {
        link.attrSet('href', `${path.replace(/\/$/, '')}/README.md`);
      } else if (!path.endsWith('.md') && existsSync(target)) {
        const end = children.find((token, later) => later > index && token.type === 'link_close') ?? link;
        for (const token of [link, end]) Object.assign(token, { type: 'text', content: '' });
      }
    }
  });
}

export default defineConfig({
  title: 'tensorlane',
  description: 'ML preprocessing and postprocessing for the browser and Node',
  base: `${DEMO_BASE}manual/`,
  srcDir: ROOT,
  srcExclude: ['**/node_modules/**', '**/build/**', '**/dist/**', 'tests/**'],
  outDir: join(ROOT, 'web-demo/public/manual'),
  cacheDir: join(ROOT, 'build/manual-cache'),
  rewrites: { 'README.md': 'index.md' },
  head: [['link', { rel: 'icon', href: `${DEMO_BASE}icon.svg` }]],
  markdown: {
    config: rewriteLinks,
    // The anchors that GitHub generates, so that one link works in both.
    anchor: {
      slugify: (title) =>
        title
          .toLowerCase()
          .replace(/[^\p{L}\p{N}_ -]/gu, '')
          .replaceAll(' ', '-'),
    },
  },
  themeConfig: {
    nav: [{ text: 'Demo', link: '/../', target: '_self' }],
    sidebar: Object.entries(SECTIONS).map(([text, patterns]) => ({
      text,
      collapsed: text === 'Internals',
      items: [...new Set(patterns.flatMap((pattern) => listFiles(pattern)))].map(createSidebarItem),
    })),
    search: { provider: 'local' },
    outline: [2, 3],
  },
  // The pages are outside this package, so they cannot find Vue by themselves.
  vite: { resolve: { alias: { vue: join(ROOT, 'web-demo/manual/node_modules/vue') } } },
});
