import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, afterEach, before, beforeEach } from 'node:test';
import { type Browser, chromium, type Page } from 'playwright-core';
import { launchChromium, serveDirectory } from '../../../tools/browser.ts';
import { ROOT } from '../../../tools/shell.ts';

export interface Server {
  url: string;
  close(): unknown;
}

/** It only bounds a failing test: no test depends on the machine's speed. */
export const TIMEOUT_MS = 120_000;

/** The current test's page, and the URLs that it has requested. */
export const session = {} as { browser: Browser; page: Page; requestedUrls: string[] };

/** Serves the build under the sub-path /dist/. */
export async function serveBuild(): Promise<Server> {
  const { origin, close } = await serveDirectory(join(ROOT, 'web-demo'));
  return { url: `${origin}/dist/`, close };
}

/**
 * Opens the demo for each test, which fails if the page throws or requests a URL outside its own. With `keepsPage`, only
 * the first test loads it, so that the others reuse its models.
 */
export function openDemoForEachTest({
  startServer = serveBuild,
  chromiumArgs = [] as string[],
  keepsPage = false,
} = {}): void {
  let server: Server;
  const errors: string[] = [];
  let loadCount = 0;
  // The tests of a file share one tab, because opening one costs as much as loading the demo.
  before(async () => {
    [server, session.browser] = await Promise.all([startServer(), launchChromium(chromium, chromiumArgs)]);
    const context = await session.browser.newContext({ permissions: ['clipboard-read', 'clipboard-write'] });
    context.setDefaultTimeout(TIMEOUT_MS);
    context.on('request', (request) => session.requestedUrls.push(request.url()));
    session.page = await context.newPage();
    session.page.on('pageerror', (error) => errors.push(error.message));
  });
  beforeEach(async () => {
    session.requestedUrls = [];
    if (keepsPage && loadCount > 0) return;
    await session.page.setViewportSize({ width: 1280, height: 800 });
    // Reloading the same URL would restore the scroll position and the controls' values.
    await session.page.goto(`${server.url}?load=${loadCount++}`);
    await session.page.waitForFunction(() => !document.querySelector('[data-busy]'));
  });
  afterEach(async () => {
    await session.page.context().unrouteAll({ behavior: 'ignoreErrors' });
    assert.deepEqual(errors.splice(0), []);
    const externalUrls = session.requestedUrls.filter((url) => !url.startsWith(server.url) && !url.startsWith('blob:'));
    assert.deepEqual(externalUrls, []);
  });
  after(async () => {
    await session.browser.close();
    await server.close();
  });
}

/** Delays the responses to URLs that match `pattern` until the returned function is called. */
export async function delayResponses(pattern: string): Promise<() => void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  await session.page.context().route(pattern, async (route) => {
    await promise;
    // The request may have been cancelled in the meantime.
    await route.continue().catch(() => {});
  });
  return resolve;
}
