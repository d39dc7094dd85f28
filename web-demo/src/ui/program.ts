/** A panel's example and the modules that it imports, as JavaScript text. */
export interface Program {
  setupCommands: string[];
  imports: string;
  body: string;
}

function formatLiteral(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(formatLiteral).join(', ')}]`;
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'string') return /['\\\p{C}]/u.test(value) ? JSON.stringify(value) : `'${value}'`;
  return Object.is(value, -0) ? '-0' : String(value);
}

/** One module, in which `settings` has the values of the card's controls. */
export function formatProgram({ setupCommands, imports, body }: Program, settings?: object): string {
  const commands = [`${import.meta.env.INSTALL_COMMAND}   # made by \`npm pack\` in a checkout`, ...setupCommands];
  const header = ['In a new Vite app, paste this into src/main.js, after:', ...commands.map((line) => `  ${line}`)];
  const fields = Object.entries(settings ?? {}).map(([name, value]) => `  ${name}: ${formatLiteral(value)},\n`);
  const declarations = settings ? [`const settings = {\n${fields.join('')}};`] : [];
  return [[...header.map((line) => `// ${line}`), imports].join('\n'), ...declarations, `${body}\n`].join('\n\n');
}
