import { after, before } from 'node:test';
import { chromium } from 'playwright-core';
import { launchChromium, serveDirectory } from '../../../tools/browser.ts';

let browser;
before(async () => {
  browser = await launchChromium(chromium);
});
after(() => browser.close());

/** Opens a page, and returns the JSON that it posts to /report. An uncaught error in the page is thrown. */
export async function getReportAtUrl(url) {
  const page = await browser.newPage();
  try {
    const failure = new Promise((_, reject) => page.on('pageerror', reject));
    const [request] = await Promise.race([failure, Promise.all([page.waitForRequest('**/report'), page.goto(url)])]);
    return request.postDataJSON();
  } finally {
    await page.close();
  }
}

/** {@link getReportAtUrl}, for a page among static files. */
export async function getChromiumReport(directory, path, headers) {
  const server = await serveDirectory(directory, headers);
  try {
    return await getReportAtUrl(server.origin + path);
  } finally {
    server.close();
  }
}
