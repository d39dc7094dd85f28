// Playwright drives only its own build of Firefox, so this drives the system's through Puppeteer and WebDriver BiDi.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { launch } from 'puppeteer-core';
import { FIREFOX_ENVIRONMENT, FIREFOX_PREFERENCES, findFirefox } from '../../tools/firefox.ts';
import { SAMPLE_ROWS } from './support/sample-text.ts';
import { serveBuild, TIMEOUT_MS } from './support/session.ts';

const FAKE_DEVICE_PREFERENCES = { 'media.navigator.streams.fake': true, 'media.navigator.permission.disabled': true };

test('every panel works in Firefox', async (t) => {
  const server = await serveBuild();
  t.after(() => server.close());
  const browser = await launch({
    browser: 'firefox',
    executablePath: findFirefox(),
    extraPrefsFirefox: { ...FIREFOX_PREFERENCES, ...FAKE_DEVICE_PREFERENCES },
    env: { ...process.env, ...FIREFOX_ENVIRONMENT },
    defaultViewport: { width: 1280, height: 800 },
    timeout: TIMEOUT_MS,
  });
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(TIMEOUT_MS);
  const errors: unknown[] = [];
  page.on('pageerror', (error) => errors.push(error));

  const getTexts = (selector: string) => page.$$eval(selector, (elements) => elements.map((e) => e.textContent));
  const waitForText = (selector: string, pattern: RegExp) =>
    page.waitForFunction(
      (selector, source) => new RegExp(source).test(document.querySelector(selector)?.textContent ?? ''),
      { polling: 100 },
      selector,
      pattern.source,
    );
  const clickButton = (id: string, name: string) =>
    page.locator(`::-p-xpath(//section[@id="${id}"]//button[.="${name}"])`).click();
  const waitUntilIdle = async (): Promise<void> => {
    await page.waitForFunction(() => !document.querySelector('[data-busy]'), { polling: 100 });
    assert.equal((await getTexts('[role=alert]')).join(''), '');
  };
  const runAction = async (id: string, name: string): Promise<string> => {
    await clickButton(id, name);
    await waitUntilIdle();
    return (await getTexts(`#${id} [role=status]`))[0];
  };

  await page.goto(server.url);
  await waitUntilIdle();
  assert.deepEqual(await getTexts(':is(#pool, #quantize, #windows, #fill) [role=status]'), [
    '480 × 300 pools to 240 × 150.',
    'The input is float32 [1, 300, 480, 3], 1.73 MB.',
    '9 tokens in 5 windows.',
    '4 sequences, padded to length 6.',
    'Exact in 3 of 12 dtypes.',
  ]);

  await runAction('read-text', 'Read this page');
  assert.deepEqual(await getTexts('.page-text p'), SAMPLE_ROWS);
  assert.deepEqual(await getTexts('output'), [SAMPLE_ROWS[0], SAMPLE_ROWS[0]]);

  assert.equal(await runAction('faces', 'Find faces'), 'Found 1 face.');
  // Firefox's fake camera shows a solid colour.
  await clickButton('faces', 'Use the camera');
  await waitForText('#faces [role=status]', /No face was found/);
  await runAction('faces', 'Stop the camera');

  assert.match(await runAction('sound', 'Find speech'), /Found 2 speech segments/);
  await clickButton('sound', 'Use the microphone');
  await waitForText('#sound .status-bar small', /^[1-9]\d* s$/);
  assert.match(await runAction('sound', 'Stop the microphone'), /Found 0 speech segments/);

  assert.equal(await runAction('benchmark', 'Start'), 'Finished. All results agree.');
  assert.deepEqual(errors, []);
});
