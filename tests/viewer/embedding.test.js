// The graph inside other pages, text that looks like markup, and profiles at the limits, in Chromium.
import assert from 'node:assert/strict';
import {basename} from 'node:path';
import {test} from 'node:test';
import {deflateSync} from 'node:zlib';
import {LOCKS, Viewer, open, visit, visitPage} from './driver.js';
import {flamec, inline, save} from './flamec.js';

const savedGraph = (lines = LOCKS) => basename(save('svg', flamec(lines)));

test('in <img> it is the static picture', async () => {
  const svg = flamec(LOCKS);
  const pictures = [svg, flamec(LOCKS, '--static')].map((text) => `<img src="${basename(save('svg', text))}"><br>`);
  const page = await visitPage(pictures.join(''));
  const [whole, plain] = await page.locator('img').all();
  assert.equal((await whole.boundingBox()).width, 1200);
  assert.deepEqual(await whole.screenshot(), await plain.screenshot());
});

test('in <object> it takes the size that it is given, or else has room for itself', async () => {
  for (const [size, width] of [
    ['', 1200],
    ['width="800" height="500"', 800],
    ['style="width:50%"', 602],
  ]) {
    const page = await visitPage(`<object data="${savedGraph()}" ${size}></object>`);
    const viewer = await Viewer.within(page, page.frames()[1]);
    await viewer.settle();
    assert.equal(await viewer.width(), width);
    await viewer.click(2, 0.95);
    assert.equal(await viewer.hover(3, 0.5), 'work');
  }
});

test('in a sandboxed iframe it zooms, undoes, and offers text that it may not copy', async () => {
  const page = await visitPage(
    `<iframe sandbox="allow-scripts" src="${savedGraph()}" width="1000" height="500"></iframe>`,
  );
  const viewer = await Viewer.within(page, page.frameLocator('iframe'));
  await viewer.click(2, 0.95);
  await viewer.button('Copy stack');
  assert.equal(await viewer.text('textarea'), 'app\na');
  await viewer.press('Escape');
  await viewer.button('Undo');
  assert.equal(await viewer.hover(3, 0.5), 'lock');
});

test('in an iframe without script it is the static picture', async () => {
  const page = await visitPage(`<iframe sandbox src="${savedGraph()}" width="1200" height="500"></iframe>`);
  assert.ok(await page.frameLocator('iframe').locator('#frames').isVisible());
});

test('two inline graphs leave each other and the page alone', async () => {
  const page = await visitPage(`<style>body { color: red; letter-spacing: 9px } div, button { padding: 30px }</style>
    <h1 class="bar">Report</h1><input id="own">
    <section>${inline(LOCKS)}</section><section>${inline(['solo;lock 5'])}</section>`);
  await page.setViewportSize({width: 1220, height: 1100});
  const [first, second] = await Promise.all(
    [0, 1].map((index) => Viewer.within(page, page.locator('section').nth(index))),
  );
  await first.click(2, 0.95);
  await first.press('/', 'l', 'o');
  assert.equal(await first.matches(), '10.00% of the zoom | 81.00% of all | 810 samples');
  assert.deepEqual([await second.matches(), await second.hover(1, 0.5)], ['', 'solo']);
  await page.locator('#own').pressSequentially('/r?');
  assert.deepEqual([await page.inputValue('#own'), await page.title(), await first.hash], ['/r?', 'Host', '']);
  const styleOf = (locator) =>
    locator.evaluate((element) => {
      const {display, color, letterSpacing} = getComputedStyle(element);
      return [display, color, letterSpacing];
    });
  assert.deepEqual(await styleOf(page.locator('body > h1')), ['block', 'rgb(255, 0, 0)', '9px']);
  assert.deepEqual(await styleOf(first.locate('h1')), ['inline', 'rgb(38, 34, 29)', 'normal']);
});

test('an inline graph that starts hidden opens at its root when it is shown', async () => {
  const page = await visitPage(`<button onclick="tab.hidden = false">Show</button>
    <div id="tab" hidden>${inline([`main;${'deeper;'.repeat(99)}end 1`])}</div>`);
  await page.locator('[data-viewer=ready]').waitFor({state: 'attached'});
  await page.getByRole('button').click();
  const viewer = await Viewer.within(page, page);
  await viewer.settle();
  assert.equal(await viewer.hover(1, 0.5), 'main');
});

test('the HTML page fills the window and owns the URL', async () => {
  const viewer = await open(LOCKS, {options: ['-f', 'html']});
  await viewer.click(2, 0.95);
  assert.equal(await viewer.hash, '#zoom=app/a');
  assert.deepEqual(await viewer.locate('.app').boundingBox(), {x: 0, y: 0, width: 1220, height: 700});
});

test('scripts and comments that a server adds to the HTML page leave it its links', async () => {
  const extra = '<!-- served at noon --><script></script><style></style></body>';
  const page = await visit(save('html', flamec(LOCKS, '-f', 'html').replace('</body>', extra)), '#zoom=app/a');
  assert.equal(await (await Viewer.within(page, page)).name(), 'a');
});

test("zooms in an iframe stay out of the host's history, and can be undone", async () => {
  const page = await visitPage(`<iframe src="${savedGraph()}" width="1000" height="500"></iframe>`);
  const viewer = await Viewer.within(page, page.frameLocator('iframe'));
  const length = await page.evaluate(() => history.length);
  await viewer.click(2, 0.95);
  await viewer.click(3, 0.5);
  await viewer.press('u');
  assert.deepEqual([await page.evaluate(() => history.length), await viewer.name()], [length, 'a']);
  assert.match(await page.frames()[1].evaluate(() => location.hash), /zoom=app\/a$/);
});

test('under a CSS transform the tooltip and the menu are at the pointer', async () => {
  const page = await visitPage(`<div style="transform: translate(90px, 40px) scale(0.5)">${inline(LOCKS)}</div>`);
  const viewer = await Viewer.within(page, page);
  const canvas = await viewer.locate('canvas').boundingBox();
  const [x, y] = [canvas.x + canvas.width / 2, canvas.y + canvas.height - (10 + 3.5 * 16) / 2];
  const assertBeside = async (selector) => {
    const box = await viewer.locate(selector).boundingBox();
    assert.ok(Math.abs(box.x - x) < 10 && y > box.y - 10 && y < box.y + box.height + 10, selector);
  };
  await page.mouse.move(x, y);
  assert.equal(await viewer.name(), 'lock');
  await assertBeside('.tooltip');
  await page.mouse.click(x, y, {button: 'right'});
  await assertBeside('.menu');
});

test('a page that forbids workers still has patterns, except those that might never end', async () => {
  const policy = `<meta http-equiv="Content-Security-Policy" content="worker-src 'none'">`;
  const page = await visitPage(policy + inline(LOCKS));
  const viewer = await Viewer.within(page, page);
  await viewer.search('w.*k');
  assert.equal(await viewer.matches(), '9.00% of all | 90 samples');
  await viewer.search('(w+)+k');
  assert.match(await viewer.matches(), /takes too long/);
});

test('a damaged profile leaves the static picture', async () => {
  const page = await visit(save('svg', flamec(LOCKS).replace(/(data-section="0.tree">)[^<]{8}/, '$1AAAAAAAA')));
  await page.locator('[data-viewer=failed]').waitFor();
  await page.locator('#frames').waitFor();
});

test('the picture waits for the viewer, and shows if that never starts', async () => {
  const page = await visit(save('svg', flamec(LOCKS).replace(/<\/style>.*<\/script>/s, '</style>')));
  await page.locator('#frames').waitFor();
  const probe = "<script>window.width = document.getElementById('frames').getBoundingClientRect().width</script>";
  const early = await visit(save('svg', flamec(LOCKS).replace('<metadata', `${probe}$&`)));
  assert.equal(await early.evaluate(() => window.width), 0);
});

const MARKUP = `</script><img src=x onerror=alert(1)>]]><!--"'&`;
for (const format of ['svg', 'html']) {
  test(`markup in names, headings and fonts stays text in every part of the ${format} page`, async () => {
    const texts = ['--title', '--subtitle', '--notes', '--nametype', '--countname', '--fonttype'];
    const options = ['-f', format, ...texts.flatMap((option) => [option, MARKUP])];
    const viewer = await open([`app;${MARKUP};leaf 5`], {options, viewport: {width: 2400, height: 700}});
    const assertOnlyText = async (selector) => {
      assert.ok((await viewer.text(selector)).includes(selector === '.chip' ? '<' : MARKUP), selector);
      assert.deepEqual([await viewer.locate('img').count(), await viewer.locate('script').count()], [0, 2]);
    };
    assert.deepEqual([await viewer.page.title(), await viewer.hover(2, 0.5)], [MARKUP, MARKUP]);
    await viewer.click(2, 0.5);
    for (const selector of ['h1', '.subtitle', 'footer .name', '.figures']) await assertOnlyText(selector);
    for (const key of ['f', 't']) {
      await viewer.press(key);
      for (const selector of ['.list', '.caption']) await assertOnlyText(selector);
    }
    await viewer.search(MARKUP);
    await assertOnlyText('.matches');
    await viewer.button('Callers & callees');
    await viewer.page.reload();
    await viewer.locate('.chip').waitFor();
    await assertOnlyText('.chip');
  });
}

test('a click follows a --nameattr link, and Ctrl-click zooms', async () => {
  const target = basename(save('html', '<title>Source</title>'));
  const viewer = await open(LOCKS, {
    options: ['--nameattr', save('txt', `a\thref=${target}?x=1&y=2\ttitle=Owned by us\n`)],
  });
  await viewer.click(2, 0.95, {key: 'Control'});
  assert.equal(await viewer.hash, '#zoom=app/a');
  assert.match(await viewer.text('footer .name'), /Owned by us/);
  await viewer.click(2, 0.5);
  await viewer.page.waitForURL(`**/${target}?x=1&y=2`);
});

test('--nameattr cannot bring script, even if a link gets past flamec', async () => {
  const drawWith = (attribute) => flamec(LOCKS, '--nameattr', save('txt', `app\t${attribute}\n`));
  for (const attribute of ['href=javascript:alert(1)', 'g_extra=onclick="alert(1)"', 'a_extra=onfocus="alert(1)"']) {
    assert.throws(() => drawWith(attribute), /script/);
  }
  for (const href of ['javascript:alert(1)', ' JaVa\tScRiPt:alert(1)', 'data:text/html,<script>alert(1)</script>']) {
    const section = deflateSync(JSON.stringify({1: {href}})).toString('base64');
    const page = await visit(save('svg', drawWith('href=safe.html').replace(/(?<="attributes">)[^<]*/, section)));
    const viewer = await Viewer.within(page, page);
    await viewer.click(1, 0.5);
    assert.equal(await viewer.hash, '#zoom=app');
  }
});

test('a recursion 100,000 deep goes through every view', async () => {
  const viewer = await open([`main;${'again;'.repeat(100000)}bottom 7`, 'main;other 3']);
  await viewer.search('bottom');
  await viewer.press('Enter');
  assert.deepEqual([await viewer.name(), await viewer.matches()], ['bottom', '70.00% of all | 7 samples']);
  await viewer.locate('.graph').press('Enter');
  assert.equal(await viewer.matches(), '100% of the zoom | 70.00% of all | 7 samples');
  await viewer.press('ArrowDown', 'c', 't');
  assert.equal((await viewer.rows())[0], 'again 0 7');
  await viewer.press('r');
  assert.deepEqual([await viewer.hover(1, 0.5), await viewer.hover(2, 0.5)], ['bottom', 'again']);
  await viewer.press('x');
  assert.equal(await viewer.hover(3, 0.5), 'main');
});

test('scrolling goes on to the end of a stack that is too deep to place at once', async () => {
  const viewer = await open([`main;${'again;'.repeat(3000)}bottom 1`]);
  for (let turn = 0; turn < 100 && (await viewer.hover(-1, 0.5)) !== 'bottom'; turn++) {
    await viewer.page.mouse.wheel(0, -100000);
    await viewer.settle();
  }
  assert.equal(await viewer.name(), 'bottom');
});

test('a frame with a million children is listed a page at a time', async () => {
  const viewer = await open(Array.from({length: 1000000}, (line, index) => `main;f${index} 1`));
  await viewer.button('Functions');
  assert.deepEqual([(await viewer.rows()).length, await viewer.text('.more')], [100, 'Show more (999,901 left)']);
  await viewer.button('Call tree');
  await viewer.locate('.more button').click();
  assert.deepEqual([(await viewer.rows()).length, await viewer.text('.more')], [202, 'Show more (999,800 left)']);
  await viewer.search('f99999');
  assert.equal(await viewer.matches(), '<0.01% of all | 11 samples');
  await viewer.press('Enter');
  assert.equal(await viewer.hover(2, 0.5), 'f99999');
  await viewer.button('Reverse');
  assert.equal(await viewer.hover(2, 0.5), 'main');
});
