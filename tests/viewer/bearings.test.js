// The viewer acts on what the user aimed at, and keeps their place.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {LOCKS, deepStack, open} from './driver.js';

test('a double click removes one chip, but undoes twice', async () => {
  const viewer = await open(['app;a;b 1', 'app;a;c 9', 'app;d 90'], {suffix: '#hide=b/c'});
  await viewer.locate('.chip').first().dblclick();
  assert.equal(await viewer.hash, '#hide=c');
  await viewer.click(2, 0.5);
  await viewer.locate('[name=undo]').dblclick();
  assert.equal(await viewer.hash, '#hide=b/c');
});

test('a double click zooms once, though the first click moves the rows', async () => {
  const viewer = await open([`${deepStack('f', 80)} 1`]);
  await viewer.click(10, 0.5, {clickCount: 2});
  assert.equal(await viewer.name(), 'f9');
});

test('keys act on the frame that the details name', async () => {
  const viewer = await open(LOCKS, {suffix: '#zoom=app/a'});
  assert.equal(await viewer.hover(3, 0.5), 'work');
  await viewer.press('d');
  assert.equal(await viewer.hash, '#zoom=app/a&drop=work');
  assert.equal(await viewer.hover(3, 0.4), 'lock');
  await viewer.press('Enter');
  assert.equal(await viewer.hash, '#zoom=app/a/lock&drop=work');
});

test('Undo goes on from where Back, Forward and a reload have led', async () => {
  const viewer = await open(LOCKS, {suffix: '#select=app/a'});
  await viewer.press('h', 'x', 'r');
  await viewer.page.goBack();
  await viewer.locate('[name=reverse][aria-pressed=false]').waitFor();
  await viewer.page.goBack();
  await viewer.locate('[name=fold][aria-pressed=false]').waitFor();
  await viewer.press('u');
  assert.equal(await viewer.hash, '#select=app/a');
  assert.ok(await viewer.locate('[name=undo]').isDisabled());
  await viewer.page.goBack();
  await viewer.locate('.chip').waitFor();
  await viewer.reload();
  await viewer.press('u');
  assert.equal(await viewer.hash, '#select=app/a');
});

test("between its callers and callees, a recursive function has the list's self weight", async () => {
  const viewer = await open(['main;f 9', 'main;f;f 70', 'main;f;g;f 6', 'main 15'], {suffix: '#focus=f&panel=tree'});
  for (const row of [0, -1]) {
    assert.equal(await viewer.hover(row, 0.5), 'f');
    assert.deepEqual((await viewer.figures()).slice(1, 3), [
      'Self 85 samples 85.00% of all',
      '76 samples of that in recursive calls',
    ]);
  }
  assert.equal((await viewer.rows())[0], 'f 85 85');
});

test('a link keeps the selected frame and the theme, which are no steps for Undo', async () => {
  const viewer = await open([`${deepStack('f', 90)} 1`]);
  await viewer.search('f80');
  await viewer.press('Enter', 'Escape', 'g');
  await viewer.reload();
  assert.deepEqual([await viewer.name(), await viewer.locate('.dark').count()], ['f80', 1]);
  const [mark, graph] = await Promise.all(['.selection', '.graph'].map((part) => viewer.locate(part).boundingBox()));
  assert.ok(mark.y >= graph.y && mark.y < graph.y + graph.height);
  await viewer.press('u');
  assert.deepEqual([await viewer.locate('.dark').count(), await viewer.matches()], [1, '100% of all | 1 sample']);
});

test('a link to a function that is gone names it', async () => {
  const viewer = await open(LOCKS, {suffix: '#focus=gone&zoom=callers/a'});
  assert.deepEqual(
    [await viewer.name(), await viewer.text('.notice span')],
    ['all', 'This link fits only in part. Not found here: gone'],
  );
});

test('leaving a deep zoom brings the root back', async () => {
  const stack = deepStack('f', 120);
  const viewer = await open([`${stack} 1`], {suffix: `#zoom=${stack.replaceAll(';', '/')}`});
  assert.notEqual(await viewer.hover(0, 0.5), 'all');
  await viewer.press('Escape');
  await viewer.settle();
  assert.equal(await viewer.hover(0, 0.4), 'all');
});

test('a click in Functions stays within the zoom, and Esc returns to it', async () => {
  const viewer = await open(LOCKS, {suffix: '#zoom=app/a&panel=functions'});
  const rows = await viewer.rows('.share');
  await viewer.row('lock').click();
  assert.deepEqual(await viewer.texts('.chip'), ['Callers & callees of lock', 'Only under a']);
  assert.deepEqual([await viewer.rows('.share'), (await viewer.figures())[0]], [rows, 'Total 10 samples 1.00% of all']);
  await viewer.row('work').click();
  await viewer.press('Escape');
  assert.equal(await viewer.hash, '#zoom=app/a&panel=functions');
  await viewer.row('lock').click();
  await viewer.button('Only under a ×');
  assert.equal((await viewer.figures())[0], 'Total 810 samples 81.00% of all');
});

test('filters and orders leave the call tree open where it was', async () => {
  const viewer = await open(['app;a;p;q 5', 'app;a;r 5', 'app;b;s 10', 'app;c;t 9'], {suffix: '#panel=tree'});
  for (const name of ['a', 'p', 'c']) await viewer.row(name).click();
  await viewer.press('h', 'a', 'x');
  assert.deepEqual(
    (await viewer.rows()).map((row) => row.split(' ')[0]),
    ['all', 'app', 'a', 'p', 'q', 'r', 'b', 't'],
  );
});

test('the call tree indents at any depth, with names and weights in view', async () => {
  const viewer = await open([`${deepStack('f', 70)} 1234567`], {suffix: '#panel=tree'});
  while (await viewer.locate('.node[aria-expanded=false]').count()) await viewer.locate('.node').last().click();
  await viewer.row('f69').scrollIntoViewIfNeeded();
  await viewer.settle();
  const labels = await Promise.all(
    ['f60', 'f61', 'f69'].map((name) => viewer.row(name).locator('.label').boundingBox()),
  );
  assert.ok(labels[0].x + 4 < labels[1].x && labels[1].x < labels[2].x && labels[2].width > 120);
  assert.ok(await viewer.row('f69').getByText('1.23M').first().isVisible());
});

test("the title names the kind of graph that is shown, unless it is the user's", async () => {
  const cases = [
    [['--inverted'], 'i', 'Flame Graph'],
    [[], 'i', 'Icicle Graph'],
    [['--flamechart'], 'w', 'Flame Graph'],
    [['--flamechart'], 'i', 'Flame Chart'],
    [['--title', 'Flame Graphs of May'], 'i', 'Flame Graphs of May'],
  ];
  for (const [options, key, title] of cases) {
    const viewer = await open(LOCKS, {options});
    await viewer.press(key);
    assert.deepEqual([await viewer.text('h1'), await viewer.page.title()], [title, title]);
  }
});

test('the arrows take the focus from a button to the graph, which shows it', async () => {
  const viewer = await open(LOCKS);
  await viewer.locate('[name=icicle]').focus();
  await viewer.press('ArrowUp', 'ArrowUp', 'Enter');
  assert.equal(await viewer.hash, '#zoom=app');
  assert.equal(await viewer.locate('.graph').evaluate((graph) => getComputedStyle(graph).outlineWidth), '2px');
});

test('the arrows go round a menu, and along the list', async () => {
  const viewer = await open(LOCKS, {suffix: '#panel=functions'});
  await viewer.click(2, 0.5, {button: 'right'});
  await viewer.press('ArrowUp', 'ArrowDown', 'ArrowDown', 'ArrowDown', 'Enter');
  assert.equal(await viewer.hash, '#hide=b&panel=functions');
  await viewer.locate('.list .label').first().focus();
  await viewer.press('ArrowUp', 'ArrowDown', 'Enter');
  assert.match(await viewer.hash, /^#focus=x&/);
});

test('Home and End scroll the graph before anything has the focus', async () => {
  const viewer = await open([`${deepStack('f', 60)} 1`]);
  await viewer.page.waitForFunction(
    (sheet) => sheet.offsetHeight === 996,
    await viewer.locate('.sheet').elementHandle(),
  );
  await viewer.press('Home');
  await viewer.settle();
  assert.equal(await viewer.hover(-1, 0.5), 'f59');
  await viewer.press('End');
  await viewer.settle();
  assert.equal(await viewer.hover(0, 0.5), 'all');
});
