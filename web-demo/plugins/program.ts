// Importing `./example.ts?program` gives that module and its relative imports as the text of one JavaScript module.
import { readFileSync } from 'node:fs';
import { stripTypeScriptTypes } from 'node:module';
import { basename, dirname, resolve } from 'node:path';
import type { Plugin } from 'vite';

const QUERY = '?program';
const IMPORT = /^import (?:(\w+)|\{([^}]*)\}) from '(.+)';\n/gm;
const SETUP_COMMENT = /^\/\/ Setup: (.*)\n/gm;
/** Marks a character that was part of a type. */
const ERASED = '\0';

/** Node replaces types with spaces. This removes them, and the comments that documented them. */
function eraseTypes(source: string): string {
  const stripped = stripTypeScriptTypes(source);
  return source
    .replace(/\S/g, (character, index) => (stripped[index] === character ? character : ERASED))
    .replace(new RegExp(`^(?:/\\*\\*.*\\*/\\n)?${ERASED}[${ERASED}\\s]*\\n`, 'gm'), '')
    .replace(new RegExp(` ?${ERASED}(?:\\s*${ERASED})*`, 'g'), '');
}

function bundleProgram(entryPath: string, watchFile: (path: string) => void) {
  const visitedPaths = new Set<string>();
  const defaultImports = new Set<string>();
  const namedImports = new Map<string, Set<string>>();
  const setupCommands: string[] = [];
  const bodies: string[] = [];
  // The modules of src/programs/ only declare functions, which are hoisted, so they can follow the code of interest.
  const helperBodies: string[] = [];

  function visitModule(path: string): void {
    if (visitedPaths.has(path)) return;
    visitedPaths.add(path);
    watchFile(path);
    const code = eraseTypes(readFileSync(path, 'utf8').replaceAll('\r\n', '\n'));
    for (const [, command] of code.matchAll(SETUP_COMMENT)) setupCommands.push(command);
    for (const [statement, defaultName, names, specifier] of code.matchAll(IMPORT)) {
      if (specifier.startsWith('.')) visitModule(resolve(dirname(path), specifier));
      else if (defaultName) defaultImports.add(statement);
      else namedImports.set(specifier, new Set([...(namedImports.get(specifier) ?? []), ...names.split(',')]));
    }
    const body = code
      .replace(SETUP_COMMENT, '')
      .replace(IMPORT, '')
      .replace(/^export /gm, '');
    (basename(dirname(path)) === 'programs' ? helperBodies : bodies).push(body.trim());
  }

  visitModule(entryPath);
  const imports = [...namedImports].map(([specifier, names]) => {
    const sortedNames = [...new Set([...names].map((name) => name.trim()))].filter(Boolean).sort();
    return `import { ${sortedNames.join(', ')} } from '${specifier}';\n`;
  });
  return {
    setupCommands,
    imports: [...imports, ...defaultImports].join('').trim(),
    body: [...bodies, ...helperBodies].join('\n\n').replace(/\n{3,}/g, '\n\n'),
  };
}

export function createProgramPlugin(): Plugin {
  return {
    name: 'program',
    enforce: 'pre',
    load(id) {
      if (!id.endsWith(QUERY)) return;
      const program = bundleProgram(id.slice(0, -QUERY.length), (path) => this.addWatchFile(path));
      return `export default ${JSON.stringify(program)};`;
    },
  };
}
