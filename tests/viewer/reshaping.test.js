// The panel, the live views, differentials and links, in Chromium.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {CHANGED, HIGHLIGHT, LOCKS, open} from './driver.js';

test('the function list sorts, follows the zoom and the search, and lights up boxes', async () => {
  const viewer = await open(LOCKS);
  await viewer.button('Functions');
  assert.deepEqual(await viewer.rows(), [
    'lock 810 810',
    'x 100 100',
    'work 90 90',
    'app 0 1,000',
    'b 0 900',
    'a 0 100',
  ]);
  await viewer.row('lock').hover();
  assert.equal(await viewer.percentIn(HIGHLIGHT, 3), 81);
  await viewer.button('Total');
  assert.equal(await viewer.percentIn(HIGHLIGHT, 3), 0);
  assert.deepEqual((await viewer.rows('.share')).slice(0, 3), ['app 0% 100%', 'b 0% 90.00%', 'lock 81.00% 81.00%']);
  await viewer.click(2, 0.95);
  await viewer.search('k$');
  assert.deepEqual(await viewer.rows('.share'), ['work 90.00% 90.00%', 'lock 10.00% 10.00%']);
});

test('the call tree opens, closes and zooms', async () => {
  const viewer = await open(LOCKS, {viewport: {width: 1920, height: 700}});
  await viewer.button('Call tree');
  assert.deepEqual(await viewer.rows(), [
    'all 0 1,000',
    'app 0 1,000',
    'b 0 900',
    'lock 800 800',
    'x 100 100',
    'a 0 100',
  ]);
  await viewer.row('b').click();
  await viewer.row('a').click();
  assert.deepEqual((await viewer.rows()).slice(2), ['b 0 900', 'a 0 100', 'work 90 90', 'lock 10 10']);
  await viewer.row('a').getByTitle('Zoom to this frame').click();
  assert.deepEqual(await viewer.rows('.share'), ['a 0% 100%', 'work 90.00% 90.00%', 'lock 10.00% 10.00%']);
});

test('one click on a function merges its callers and callees', async () => {
  const viewer = await open([...LOCKS, 'app;a;lock;spin 90', 'app;b;lock;spin 100']);
  await viewer.button('Functions');
  await viewer.row('lock').click();
  assert.equal(await viewer.hover(1, 0.1), 'spin');
  assert.deepEqual((await viewer.figures()).slice(0, 2), ['Total 190 samples 15.97% of all', '19.00% of the zoom']);
  assert.equal(await viewer.hover(-1, 0.5), 'lock');
  assert.ok((await viewer.figures()).includes('Self 810 samples 68.07% of all'));
  assert.deepEqual([await viewer.hover(-2, 0.89), await viewer.hover(-2, 0.91)], ['b', 'a']);
  await viewer.click(-2, 0.91);
  assert.equal(await viewer.hash, '#zoom=callers/a&focus=lock&panel=functions');
  await viewer.press('Escape', 'Escape');
  assert.equal(await viewer.hover(1, 0.5), 'app');
});

test('self times read right in a reversed graph, however it came to be', async () => {
  for (const options of [[], ['--reverse']]) {
    const viewer = await open(LOCKS, {options});
    if (!options.length) await viewer.button('Reverse');
    assert.equal(await viewer.hover(1, 0.5), 'lock');
    assert.equal((await viewer.figures())[1], 'Self 810 samples 81.00% of all');
    assert.equal(await viewer.hover(3, 0.5), 'app');
    assert.equal((await viewer.figures())[1], 'Self 0 samples 0% of all');
    await viewer.button('Functions');
    assert.deepEqual((await viewer.rows()).slice(0, 4), ['lock 810 810', 'x 100 100', 'work 90 90', 'app 0 1,000']);
    await viewer.button('Reverse');
    assert.equal(await viewer.hover(1, 0.5), 'app');
  }
});

test('each view changes the picture, and Undo changes it back', async () => {
  const viewer = await open(['app;b;b;b;leaf 60', 'app;a;leaf 40']);
  const views = [
    ['Reverse', 1, 'leaf'],
    ['Icicle', -2, 'app'],
    ['By name', 2, 'a'],
    ['Fold recursion', 3, 'leaf'],
  ];
  for (const [label, row, name] of views) {
    const before = await viewer.hover(row, 0.2);
    await viewer.button(label);
    assert.equal(await viewer.hover(row, 0.2), name);
    await viewer.button('Undo');
    assert.equal(await viewer.hover(row, 0.2), before);
    assert.notEqual(before, name);
  }
});

test('opening and closing the panel is no step for Undo', async () => {
  const viewer = await open(LOCKS);
  await viewer.press('r', 'f', 'u');
  assert.equal(await viewer.hash, '#panel=functions');
  assert.ok(await viewer.locate('[name=undo]').isDisabled());
});

test('a frame can be hidden, kept or dropped, and its chip takes that back', async () => {
  const viewer = await open(LOCKS);
  const filters = [
    ['Hide', '1,000 samples 100%', 'lock'],
    ['Keep only', '900 samples 90.00%', 'b'],
    ['Drop', '100 samples 10.00%', 'a'],
  ];
  for (const [label, total, second] of filters) {
    await viewer.click(2, 0.5, {key: 'Shift'});
    await viewer.button(label);
    assert.equal((await viewer.figures())[0], `Total ${total} of all`);
    assert.equal(await viewer.hover(2, 0.5), second);
    await viewer.locate('.chip').click();
    assert.deepEqual([await viewer.hover(2, 0.5), await viewer.hover(2, 0.95)], ['b', 'a']);
  }
});

test('hiding a caller keeps the zoom, and dropping everything says so', async () => {
  const viewer = await open(LOCKS, {suffix: '#zoom=app/a/work'});
  await viewer.press('ArrowDown', 'h');
  assert.equal(await viewer.hash, '#zoom=app/work&hide=a');
  await viewer.press('ArrowDown', 'd');
  assert.equal(await viewer.text('.hint'), 'No stacks are left to draw');
  await viewer.button('Reset');
  assert.deepEqual([await viewer.hash, await viewer.hover(2, 0.95)], ['', 'a']);
});

test('--negate swaps the colours of growth and shrinking', async () => {
  const viewer = await open(CHANGED, {options: ['--negate']});
  assert.deepEqual([await viewer.percentIn('#2166ac', 2, 5), await viewer.percentIn('#4646ff', 3)], [20, 40]);
});

test('--inverted opens as an icicle', async () => {
  const viewer = await open(LOCKS, {options: ['--inverted']});
  assert.deepEqual([await viewer.hover(-1, 0.5), await viewer.hover(-4, 0.5)], ['all', 'lock']);
});

test('a chart keeps its gaps and repeats, in links too, and can be merged', async () => {
  const viewer = await open(['a;b 10', 'a 10', 'a;b;c 20'], {options: ['--flamechart']});
  assert.deepEqual(
    [await viewer.hover(2, 0.2), await viewer.hover(2, 0.4), await viewer.hover(2, 0.6)],
    ['b', '', 'b'],
  );
  await viewer.click(2, 0.6);
  await viewer.page.reload();
  assert.equal(await viewer.hover(3, 0.1), 'c');
  await viewer.press('Escape');
  await viewer.button('By width');
  await viewer.hover(2, 0.4);
  assert.equal((await viewer.figures())[0], 'Total 30 samples 75.00% of all');
});

test('a differential gives before and after for total and self, and a bar for the whole change', async () => {
  const viewer = await open(CHANGED);
  assert.equal(await viewer.hover(2, 0.7), 'cache');
  assert.deepEqual((await viewer.figures()).slice(0, 3), [
    'Total 200 → 400 samples +200 (+100%)',
    '40.00% of all',
    'Self 0 → 0 samples no change',
  ]);
  assert.deepEqual([await viewer.percentIn('#b2182b', 2, 5), await viewer.percentIn('#2166ac', 2, 5)], [20, 5]);
  assert.match(await viewer.text('.notes'), /self grew.*Removed/);
  await viewer.search('cache');
  assert.equal(await viewer.matches(), '20.00% → 40.00% of all | 400 samples');
});

test('a differential lists the biggest movers, and shows what was removed at the widths before', async () => {
  const viewer = await open(CHANGED);
  await viewer.button('Functions');
  assert.deepEqual((await viewer.rows()).slice(0, 4), [
    'scan −150 −150',
    'get +100 +100',
    'put +100 +100',
    'io −50 −50',
  ]);
  await viewer.button('Before widths');
  assert.equal(await viewer.hover(2, 0.9), 'legacy');
  assert.equal((await viewer.figures())[0], 'Total 150 → 0 samples −150 (removed)');
  await viewer.button('Before widths');
  await viewer.row('scan').click();
  assert.equal(await viewer.hover(-2, 0.5), 'legacy');
});

test('Back undoes a zoom, and a search is one step however it was typed', async () => {
  const viewer = await open(LOCKS);
  await viewer.click(2, 0.95);
  await viewer.search('lock');
  await viewer.page.goBack();
  assert.deepEqual([await viewer.matches(), await viewer.hover(3, 0.5)], ['', 'work']);
  await viewer.page.goBack();
  assert.equal(await viewer.hover(3, 0.5), 'lock');
  await viewer.page.goForward();
  assert.equal(await viewer.hover(3, 0.5), 'work');
});

test('a link still leads to its frame in a graph made from other samples', async () => {
  const first = await open(LOCKS);
  await first.click(2, 0.95);
  await first.search('lock');
  const second = await open(['boot 7', 'app;a;lock 30', 'app;a;other 30', 'app;b 3'], {suffix: await first.hash});
  assert.equal(await second.name(), 'a');
  assert.equal(await second.matches(), '50.00% of the zoom | 42.86% of all | 30 samples');
});

test('a stale link goes as far as it can, and names what is missing until that is closed', async () => {
  const viewer = await open(LOCKS, {suffix: '#zoom=app/a/gone/lock&hide=lost&order=x&panel=x&before&keep=%zz'});
  assert.equal(await viewer.name(), 'a');
  await viewer.press('i');
  assert.equal(await viewer.text('.notice:visible span'), 'This link fits only in part. Not found here: lost, gone');
  await viewer.button('Close');
  assert.equal(await viewer.text('.notice:visible'), '');
});

test("flamegraph.pl's ?s= searches, and can be cleared", async () => {
  const viewer = await open([...LOCKS, 'app;LOCK 1000'], {suffix: '?x=10.0&y=53&s=%5Elock'});
  assert.equal(await viewer.matches(), '40.50% of all | 810 samples');
  await viewer.press('Escape');
  await viewer.page.reload();
  await viewer.locate('.app').waitFor();
  assert.equal(await viewer.matches(), '');
});
