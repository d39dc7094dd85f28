import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { Card, getPixels } from './support/card.ts';
import { createSvg, MARKUP, renderText } from './support/files.ts';
import { openDemoForEachTest, session } from './support/session.ts';

openDemoForEachTest();

async function getHighlightedWindow(card: Card) {
  const values = (await card.getFigure('Numbers').locator('.window').allTextContents()).filter(Boolean).map(Number);
  return { values, result: Number(await card.getFigure('Pooled numbers').locator('.result').textContent()) };
}

describe('Pool', () => {
  test('highlights the window under the pointer or the arrow keys, and shows averages unrounded', async () => {
    const card = new Card('Pool');
    await card.setControls({ Kernel: 2, Stride: 2, Padding: 0, Dilation: 2 });
    assert.equal(await card.getNote('Pooled image'), 'float32 [1, 149, 239, 3]');
    const numbers = await card.getTable('Numbers');
    const getWindow = (y: number, x: number) => {
      const values = [numbers[y][x], numbers[y][x + 2], numbers[y + 2][x], numbers[y + 2][x + 2]].map(Number);
      return { values, result: Math.max(...values) };
    };
    await card.getFigure('Pooled numbers').locator('td').nth(2).hover();
    assert.deepEqual(await getHighlightedWindow(card), getWindow(0, 4));
    await card.getFigure('Numbers').locator('tr').nth(3).locator('td').nth(1).hover();
    assert.deepEqual(await getHighlightedWindow(card), getWindow(2, 0));
    await card.root.getByRole('group', { name: 'Number grid' }).focus();
    for (const key of ['ArrowLeft', 'ArrowRight', 'ArrowDown']) await session.page.keyboard.press(key);
    assert.deepEqual(await getHighlightedWindow(card), getWindow(4, 2));

    await card.clickControl('average');
    const computeMean = (y: number, x: number) => getWindow(y, x).values.reduce((sum, value) => sum + value) / 4;
    const expected = [0, 2, 4].map((y) => [0, 2, 4].map((x) => computeMean(y, x).toFixed(2)));
    assert.deepEqual(await card.getTable('Pooled numbers'), expected);
    await card.setControls({ Kernel: 1 });
    assert.equal(await card.getFigure('Numbers').locator('.result').count(), 0);
  });

  test('shows the image and the number grid at every setting of the sliders', async () => {
    const card = new Card('Pool');
    await card.uploadFile(await renderText('small.png', [], { width: 20, height: 20 }));
    const failedSettings = await card.root.evaluate(async (root) => {
      const sliders = [...root.querySelectorAll<HTMLInputElement>('[type=range]')];
      const failedSettings: string[] = [];
      const [kernel, stride, padding, dilation] = sliders;
      async function visitSettings([slider, ...rest]: HTMLInputElement[]): Promise<void> {
        for (let value = Number(slider.min); value <= Number(slider.max); value++) {
          slider.valueAsNumber = value;
          slider.dispatchEvent(new Event('input', { bubbles: true }));
          // The update awaits only settled promises.
          while (root.hasAttribute('data-busy')) await Promise.resolve();
          const isShown = !root.matches('.stale') && root.querySelector('.number-grids .result');
          if (!isShown) failedSettings.push(sliders.map(({ value }) => value).join());
          if (rest.length > 0) await visitSettings(rest);
        }
      }
      await visitSettings([kernel, dilation, padding, stride]);
      return failedSettings;
    });
    assert.deepEqual(failedSettings, []);

    await card.uploadFile(await renderText('tiny.png', [], { width: 2, height: 2 }));
    assert.equal(await card.alert.innerText(), 'The window does not fit a 2 × 2 image. Lower Kernel or Dilation.');
  });
});

test('Pool and Quantize show all of a portrait SVG', async () => {
  const stripes = '<rect width="100" height="10" fill="red"/><rect y="290" width="100" height="10" fill="blue"/>';
  for (const [cardName, figureName] of Object.entries({ Pool: 'Image', Quantize: 'int16' })) {
    const card = new Card(cardName);
    await card.uploadFile(createSvg('portrait.svg', 'width="100" height="300"', stripes));
    const { data, width, height } = await getPixels(card.getFigure(figureName));
    assert.equal(Math.round(height / width), 3);
    assert.deepEqual([...data.subarray(0, 4), ...data.subarray(-4)], [255, 0, 0, 255, 0, 0, 255, 255]);
  }
});

test('Quantize has errors of half a step, on histograms that share their axes', async () => {
  const card = new Card('Quantize');
  const getMaxError = async (dtype: string) => Number(await card.getFigure(dtype).locator('.max-error b').innerText());
  await card.setControls({ 'Range, ±': 1 });
  for (const input of ['signal', 'image']) {
    await card.clickControl(input);
    for (const [dtype, maxCode] of Object.entries({ int16: 32767, int8: 127, int4: 7 })) {
      assert.ok(Math.abs((await getMaxError(dtype)) * 2 * maxCode - 1) < 0.05, `${input} in ${dtype}`);
    }
    assert.deepEqual(await card.root.locator('.axis').allTextContents(), Array(3).fill('−0.0710+0.071'));
  }
  const barCounts = await card.root
    .locator('.bars path')
    .evaluateAll((paths) => paths.map((path) => path.getAttribute('d')?.match(/v-/g)?.length ?? 0));
  assert.ok(barCounts[0] === 1 && barCounts[1] <= 3 && barCounts[2] > 20);
  const sizes = await Promise.all(['int16', 'int8', 'int4'].map((dtype) => card.getNote(dtype)));
  assert.deepEqual(sizes, ['864 kB', '432 kB', '216 kB']);
  await card.setControls({ 'Range, ±': 0.5 });
  assert.equal(await getMaxError('int16'), 0.5);
});

test('Windows splits any script into words, keeps long text whole, and keeps markup as text', async () => {
  const card = new Card('Windows');
  await card.setControls({ Text: '我们喜欢学习。', Width: 3, Step: 3 });
  assert.deepEqual(await card.getTable('Windows'), [
    ['我们', '喜欢', '学习'],
    ['。', '[PAD]', '[PAD]'],
  ]);
  await card.setControls({ Text: `${'word '.repeat(100)}${MARKUP}`, Width: 1, Step: 1 });
  assert.equal((await card.getTable('Windows')).join(''), 'word'.repeat(100) + MARKUP);
  assert.equal(await card.root.locator('img, td *').count(), 0);
  await card.setControls({ Text: '' });
  assert.match(await card.status.innerText(), /Too few words/);
});

describe('Fill and pad', () => {
  test('pads sequences in lines or in brackets, of any length', async () => {
    const card = new Card('Pad a batch');
    const getRows = async (name: string) => (await card.getTable(name)).map((row) => row.join(' '));
    await card.clickControl('left');
    for (const text of ['1 2\n\n3, 4, 5\n', '[[1, 2], [], [3, 4, 5]]', '[1, 2]\n[]\n[3, 4, 5]']) {
      await card.setControls({ Sequences: text, 'Pad value': -1 });
      assert.deepEqual(await getRows('Values'), ['-1 1 2', '-1 -1 -1', '3 4 5']);
      assert.deepEqual(await getRows('Mask'), ['0 1 1', '0 0 0', '1 1 1']);
    }
    const tokens = Array.from({ length: 2000 }, (_, index) => index).join(' ');
    await card.setControls({ Sequences: tokens });
    assert.deepEqual(await getRows('Values'), [tokens]);
  });

  test('names the control to change, and never alters a number', async () => {
    const card = new Card('Pad a batch');
    const cases = [
      [{ Length: 2 }, 'Raise Length to at least 6, or leave it empty.'],
      [{ Length: '', Sequences: '1 0.5' }, 'Sequence 1: “0.5” is not an integer.'],
      [{ Sequences: `1\n${MARKUP}` }, `Sequence 2: “${MARKUP}” is not an integer.`],
      [{ Sequences: '1', 'Pad value': '1.5' }, 'Pad value: “1.5” is not an integer.'],
      [
        { Sequences: '3000000000 9007199254740993', 'Pad value': 0 },
        'Sequence 1: 3000000000 is outside the range of int32. Set Type to int64.',
      ],
    ] as const;
    for (const [values, expectedMessage] of cases) {
      await card.setControls(values);
      assert.equal(await card.alert.innerText(), expectedMessage);
      assert.ok(await card.isStale());
    }
    await card.clickControl('int64');
    assert.deepEqual(await card.getTable('Values'), [['3000000000', '9007199254740993']]);
    assert.ok(!(await card.isStale()));
  });

  test('marks a dtype exact only if it holds the typed value', async () => {
    const card = new Card('Fill each dtype');
    const cases = {
      '-300.75': { float16: '-300.75 exact', int8: '-44 wrapped', int64: '-300 truncated', bool: 'true converted' },
      '9007199254740993': { float64: '9007199254740992 rounded', int64: '9007199254740993 exact' },
      '0.1': { float64: '0.10000000000000000555 rounded' },
      '1e400': { float64: 'Infinity overflowed', int32: '0 wrapped' },
      NaN: { float32: 'NaN exact', int32: '0 converted' },
    };
    for (const [value, expectedByDType] of Object.entries(cases)) {
      await card.setControls({ Value: value });
      for (const [dtype, expected] of Object.entries(expectedByDType)) {
        assert.equal(
          `${await card.getFigure(dtype).locator('data').innerText()} ${await card.getNote(dtype)}`,
          expected,
        );
      }
    }
    await card.setControls({ Value: 'three' });
    assert.match(await card.alert.innerText(), /^Value: “three” is not a number/);
  });
});
