import { chromium } from 'playwright-core';
import { launchChromium, serveDirectory } from '../tools/browser.ts';

type Runner = (options: never, report: (line: string) => void) => Promise<unknown>;

/** Headless Chromium, on pages served from this directory. */
export interface Browser {
  version: string;
  /** Runs the body of an async function in a new page. */
  evaluate<Result>(body: string): Promise<Result>;
  /** Calls an export of a module that tools/bench.ts has bundled for the browser. */
  call<Run extends Runner>(
    module: string,
    name: string,
    options: Parameters<Run>[0],
  ): Promise<Awaited<ReturnType<Run>>>;
}

// Cross-origin isolation gives the page a finer clock.
const HEADERS = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

export async function withChromium<Result>(use: (browser: Browser) => Promise<Result>): Promise<Result> {
  const server = await serveDirectory('.', HEADERS);
  const browser = await launchChromium(chromium);
  const evaluate = async <Value>(body: string): Promise<Value> => {
    const page = await browser.newPage();
    page.on('pageerror', console.error);
    await page.exposeFunction('report', console.error);
    await page.goto(server.origin);
    const value: Value = await page.evaluate(`(async () => { ${body} })()`);
    await page.close();
    return value;
  };
  try {
    return await use({
      version: browser.version(),
      evaluate,
      call: (module, name, options) =>
        evaluate(`return (await import('/build/browser/${module}.js')).${name}(${JSON.stringify(options)}, report)`),
    });
  } finally {
    await browser.close();
    server.close();
  }
}
