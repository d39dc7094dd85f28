import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { exitWithError, findOnPath } from './shell.ts';

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

/**
 * Serves a directory's files on the loopback address, with `headers` added to every response.
 * `onPost` receives the body of a POST request to any path.
 */
export async function serveDirectory(
  directory: string,
  headers?: Record<string, string>,
  onPost?: (body: string) => void,
): Promise<{ origin: string; close(): void }> {
  const server = createServer(async (request, response) => {
    if (onPost && request.method === 'POST') {
      onPost(await text(request));
      response.writeHead(204).end();
      return;
    }
    const path = new URL(request.url ?? '/', 'http://localhost').pathname.replace(/\/$/, '/index.html');
    const body = await readFile(join(directory, path)).catch(() => undefined);
    const type = CONTENT_TYPES[extname(path)] ?? 'application/octet-stream';
    response.writeHead(body ? 200 : 404, { 'Content-Type': type, ...headers }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return { origin: `http://127.0.0.1:${port}`, close: () => server.close().closeAllConnections() };
}

/** Starts the Chromium that TENSORLANE_CHROMIUM names, or else the one on PATH, through Playwright's `chromium`. */
export function launchChromium<Browser>(
  chromium: { launch(options: { executablePath: string; args: string[] }): Promise<Browser> },
  extraArgs: string[] = [],
): Promise<Browser> {
  const executablePath =
    process.env.TENSORLANE_CHROMIUM ??
    ['chromium', 'chromium-browser', 'google-chrome'].map(findOnPath).find(Boolean) ??
    exitWithError("Put Chromium on PATH, or set TENSORLANE_CHROMIUM to its executable's path.");
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic', ...extraArgs] });
}
