// Playwright drives only its own build of Firefox, so this starts the system's and waits for the page to post.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { serveDirectory } from '../../../tools/browser.ts';
import { FIREFOX_ENVIRONMENT, FIREFOX_PREFERENCES, findFirefox } from '../../../tools/firefox.ts';
import { PROJECT_DIRECTORY, TEMPORARY_DIRECTORY } from './project.js';

const TIMEOUT_MS = 150_000;

function createProfile() {
  const profile = mkdtempSync(join(TEMPORARY_DIRECTORY, 'firefox-'));
  const lines = Object.entries(FIREFOX_PREFERENCES).map(
    ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`,
  );
  writeFileSync(join(profile, 'user.js'), lines.join(''));
  return profile;
}

/** Opens one of the project's pages, and returns the JSON that it posts. */
export async function getFirefoxReport(path, headers) {
  let onPost;
  const posted = new Promise((resolve) => {
    onPost = resolve;
  });
  const server = await serveDirectory(PROJECT_DIRECTORY, headers, onPost);
  const profile = createProfile();
  const firefox = spawn(findFirefox(), ['--headless', '--no-remote', '--profile', profile, server.origin + path], {
    env: { ...process.env, HOME: profile, ...FIREFOX_ENVIRONMENT },
    stdio: 'ignore',
    timeout: TIMEOUT_MS,
  });
  const ended = once(firefox, 'exit');
  try {
    const report = await Promise.race([posted, ended]);
    if (typeof report !== 'string') throw new Error(`Firefox ended (${report.join('')}) before ${path} reported`);
    return JSON.parse(report);
  } finally {
    server.close();
    firefox.kill();
    await ended;
  }
}
