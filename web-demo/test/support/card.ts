import type { Locator } from 'playwright-core';
import type { Upload } from './files.ts';
import { session } from './session.ts';

/** The page object of one card. */
export class Card {
  readonly root: Locator;
  readonly status: Locator;
  readonly alert: Locator;

  constructor(name: string) {
    this.root = session.page.getByRole('article', { name, exact: true });
    this.status = this.root.locator('.status-bar [role=status]');
    this.alert = this.root.locator('[role=alert]');
  }

  waitUntilIdle(): Promise<void> {
    return this.root.and(session.page.locator(':not([data-busy])')).waitFor();
  }

  getButton(name: string): Locator {
    return this.root.getByRole('button', { name, exact: true });
  }

  getControl(label: string): Locator {
    return this.root.getByLabel(label, { exact: true }).and(this.root.locator('input, textarea'));
  }

  getFigure(name: string): Locator {
    return this.root.getByRole('figure', { name, exact: true });
  }

  getNote(figureName: string): Promise<string> {
    return this.getFigure(figureName).locator('figcaption span').innerText();
  }

  getTable(figureName: string): Promise<string[][]> {
    return this.getFigure(figureName)
      .locator('table')
      .evaluate(({ rows }: HTMLTableElement) =>
        [...rows].map(({ cells }) => [...cells].map((cell) => cell.textContent)),
      );
  }

  getInputName(): Promise<string> {
    return this.root.locator('.input-name').innerText();
  }

  isStale(): Promise<boolean> {
    return this.root.locator('.stage').evaluate((stage) => Number(getComputedStyle(stage).opacity) < 1);
  }

  async setControls(valuesByLabel: Record<string, string | number>): Promise<void> {
    for (const [label, value] of Object.entries(valuesByLabel)) await this.getControl(label).fill(String(value));
    await this.waitUntilIdle();
  }

  /** Clicks a button or a radio button. */
  async clickControl(name: string): Promise<void> {
    await this.getButton(name)
      .or(this.root.getByRole('radio', { name, exact: true }))
      .click();
    await this.waitUntilIdle();
  }

  /** Returns once the page has received the file, which may still be loading. */
  async startUpload(file: Upload): Promise<void> {
    const choosing = session.page.waitForEvent('filechooser');
    await this.getButton('Choose a file').click();
    await (await choosing).setFiles(file);
    await this.root.locator('.input-name').getByText(file.name, { exact: true }).waitFor();
  }

  async uploadFile(file: Upload): Promise<void> {
    await this.startUpload(file);
    await this.waitUntilIdle();
  }

  /** Clicks a copy button, and returns the clipboard's new text. */
  async copyText(buttonName: string): Promise<string> {
    await session.page.evaluate(() => navigator.clipboard.writeText(''));
    await this.getButton(buttonName).click();
    return session.page.evaluate(async () => {
      for (;;) {
        const text = await navigator.clipboard.readText();
        if (text) return text;
      }
    });
  }
}

/** The RGBA pixels of the first canvas in `parent`. */
export async function getPixels(parent: Locator) {
  const { base64, width, height } = await parent
    .locator('canvas')
    .first()
    .evaluate((canvas: HTMLCanvasElement) => {
      const { width, height } = canvas;
      const data = canvas.getContext('2d')?.getImageData(0, 0, width, height).data ?? [];
      return { base64: Uint8Array.from(data).toBase64(), width, height };
    });
  return { data: Buffer.from(base64, 'base64'), width, height };
}
