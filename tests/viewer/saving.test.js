// Saving and printing the view.
import assert from 'node:assert/strict';
import {readFileSync} from 'node:fs';
import {basename} from 'node:path';
import {test} from 'node:test';
import {foldedLines} from '../../templates/viewer/folded.js';
import {CHANGED, HIGHLIGHT, LOCKS, Viewer, deepStack, open, visit, visitPage} from './driver.js';
import {flamec, save, sceneOf} from './flamec.js';

const DEEP = [`app;a;${deepStack('f', 150)} 10`, 'app;b 90'];

async function saveAs(viewer, label) {
  const started = viewer.page.waitForEvent('download');
  await viewer.button('Save');
  await viewer.locate('.menu').getByText(label).click();
  return readFileSync(await (await started).path());
}

/** Prints a page. Gives the number of sheets, and the texts of the picture in the frame that holds the graph. */
async function print(page, frame = page.mainFrame()) {
  await frame.evaluate(() =>
    addEventListener('beforeprint', () => {
      window.printed = [...document.querySelectorAll('svg svg text')].map((text) => text.textContent);
    }),
  );
  const sheets = (await page.pdf()).toString('latin1').match(/\/Type \/Page\b/g).length;
  return {sheets, texts: await frame.evaluate(() => window.printed)};
}

test('folded text has the stacks that the filters and the zoom leave, callers first', async () => {
  const folded = async (lines, change, ...options) => foldedLines(await sceneOf(flamec(lines, ...options), change));
  assert.deepEqual(await folded(LOCKS, {hide: ['a', 'b'], drop: ['x']}), ['app;lock 810\n', 'app;work 90\n']);
  assert.deepEqual(await folded(LOCKS, {reverse: true, zoom: ['lock']}), ['app;a;lock 10\n', 'app;b;lock 800\n']);
  assert.deepEqual(await folded(LOCKS, {focus: 'a'}), ['app;a;lock 10\n', 'app;a;work 90\n']);
  assert.deepEqual(await folded(['a 1000.25', 'b_[k] 2'], {hide: ['a']}), ['[no stack] 1000.25\n', 'b_[k] 2\n']);
  assert.deepEqual(await folded(CHANGED, {zoom: ['app', 'io']}), ['app;io 650 600\n']);
  assert.deepEqual(await folded(CHANGED, {zoom: ['app', 'io']}, '--negate'), ['app;io 600 650\n']);
});

test('the saved folded text reads back', async () => {
  const text = await saveAs(await open(LOCKS), 'Save as folded text');
  assert.equal(flamec([text], '-f', 'folded'), flamec(LOCKS, '-f', 'folded'));
});

test('the saved SVG has every row of the zoom, says what it shows, and holds nothing else', async () => {
  const viewer = await open([...DEEP, 'app;a;<i>&secret 5'], {suffix: '#zoom=app/a&search=f149&hide=f3'});
  const page = await visit(save('svg', await saveAs(viewer, 'Save as SVG')));
  const texts = await page.locator('text').allTextContents();
  assert.deepEqual(texts.slice(0, 4), [
    'Flame Graph',
    'Hidden f3',
    'Zoomed to a: Total 15 samples 14.29% of all · Self 0 samples 0% of all',
    'Search for f149: 66.67% of the zoom · 9.52% of all · 10 samples',
  ]);
  assert.deepEqual(
    ['f0', 'f149', '<i>&secret', 'f3', 'b'].map((name) => texts.includes(name)),
    [true, true, true, false, false],
  );
  assert.deepEqual([await page.locator(`[fill="${HIGHLIGHT}"]`).count(), await page.locator('script').count()], [1, 0]);
});

test('the saved PNG is the picture at twice its size', async () => {
  const viewer = await open(LOCKS, {suffix: '#search=lock', colorScheme: 'dark'});
  const png = (await saveAs(viewer, 'Save as PNG')).toString('base64');
  const [width, pixel] = await (
    await visitPage('')
  ).evaluate(async (src) => {
    const image = Object.assign(new Image(), {src});
    await image.decode();
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
    context.drawImage(image, 0, 0);
    return [image.width, [...context.getImageData(image.width / 2, image.height - 2 * (10 + 3.5 * 16), 1, 1).data]];
  }, `data:image/png;base64,${png}`);
  assert.deepEqual([width, pixel], [2 * ((await viewer.colors(0)).length + 20), [0x8b, 0x2f, 0xd6, 255]]);
});

for (const format of ['svg', 'html']) {
  test(`the ${format} prints what is on the screen on one page, and is then as it was`, async () => {
    const viewer = await open(DEEP, {options: ['-f', format], suffix: '#zoom=app/a&panel=functions'});
    const before = await viewer.hover(5, 0.5);
    const {sheets, texts} = await print(viewer.page);
    assert.equal(sheets, 1);
    for (const text of [before, 'The stacks go on beyond the rows shown.', '10 · 100%'])
      assert.ok(texts.includes(text));
    assert.ok(!texts.includes('b') && !texts.includes('f100'));
    await viewer.settle();
    assert.deepEqual([await viewer.hover(5, 0.4), await viewer.locate('svg svg').count()], [before, 0]);
  });
}

test("an iframe's graph is printed with its host", async () => {
  const source = `${basename(save('svg', flamec(DEEP)))}#zoom=app/b`;
  const page = await visitPage(`<iframe src="${source}" width="700" height="400"></iframe>`);
  await Viewer.within(page, page.frameLocator('iframe'));
  const {sheets, texts} = await print(page, page.frames()[1]);
  assert.deepEqual([sheets, texts.slice(2)], [1, ['all', 'app', 'b']]);
});
