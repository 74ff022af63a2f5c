// Hovering, zooming, searching and the keys, in Chromium.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {HIGHLIGHT, LOCKS, deepStack, open} from './driver.js';

const SCATTERED = ['app;busy 20000', ...Array.from({length: 20000}, (line, index) => `app;h${index};alloc 1`)];

test('hovering gives the name, total, self and the cost over all boxes', async () => {
  const viewer = await open(LOCKS);
  assert.deepEqual(await viewer.figures(), ['Total 1,000 samples 100% of all', 'Hottest lock 81.00% self']);
  assert.equal(await viewer.hover(3, 0.995), 'lock');
  assert.deepEqual(await viewer.figures(), [
    'Total 10 samples 1.00% of all',
    'Self 10 samples 1.00% of all',
    'All its calls 81.00% total, 81.00% self',
  ]);
  assert.equal(await viewer.hover(4, 0.5), '');
  assert.equal(await viewer.name(), 'all');
});

test('a click zooms, the details stay, and Esc, the root and the button each reset', async () => {
  const viewer = await open(LOCKS);
  for (const reset of [() => viewer.press('Escape'), () => viewer.click(0, 0.5), () => viewer.button('Reset zoom ×')]) {
    await viewer.click(2, 0.95);
    assert.equal(await viewer.name(), 'a');
    assert.equal(await viewer.hover(3, 0.5), 'work');
    assert.deepEqual((await viewer.figures()).slice(0, 2), ['Total 90 samples 9.00% of all', '90.00% of the zoom']);
    await reset();
    assert.equal(await viewer.hover(3, 0.5), 'lock');
  }
});

test('a search gives its share of the zoom and of all, and lights the boxes', async () => {
  const viewer = await open(LOCKS);
  await viewer.search('lock');
  assert.equal(await viewer.matches(), '81.00% of all | 810 samples');
  assert.equal(await viewer.percentIn(HIGHLIGHT, 3), 81);
  await viewer.click(2, 0.95);
  assert.equal(await viewer.matches(), '10.00% of the zoom | 81.00% of all | 810 samples');
  assert.equal(await viewer.percentIn(HIGHLIGHT, 3), 10);
});

test('cost spread over 20,000 invisible frames is found, listed and zoomed to', async () => {
  const viewer = await open(SCATTERED);
  await viewer.button('Functions');
  assert.ok((await viewer.rows('.share')).includes('alloc 50.00% 50.00%'));
  await viewer.search('alloc');
  assert.equal(await viewer.matches(), '50.00% of all | 20,000 samples');
  assert.equal(await viewer.percentIn(HIGHLIGHT, 3), 50);
  await viewer.press('Enter');
  assert.equal(await viewer.hash, '#zoom=app/h0&search=alloc&panel=functions&select=app/h0/alloc');
  await viewer.press('Enter');
  assert.equal(await viewer.hash, '#zoom=app/h1&search=alloc&panel=functions&select=app/h1/alloc');
  await viewer.click(3, 0.5);
  assert.equal(await viewer.name(), 'alloc');
  assert.equal((await viewer.figures())[0], 'Total 1 sample <0.01% of all');
});

test('a match too thin to draw is marked along the edge', async () => {
  const viewer = await open(['app;wide 1000000', 'app;rare 1', 'app 1000000']);
  await viewer.search('rare');
  assert.equal((await viewer.colors(2)).indexOf(HIGHLIGHT), -1);
  const edge = await viewer.colors(0, 14);
  assert.equal(edge.indexOf(HIGHLIGHT), Math.round(edge.length / 2));
});

test('a search is text or a pattern, on names only', async () => {
  const viewer = await open(['main;Parse 30', 'main;parse;parse 20', 'main;operator[] 10', 'main;read(int)_[k] 40']);
  const cases = [
    ['^parse$', '50.00%'],
    ['operator[', '10.00%'],
    ['read(int)', '40.00%'],
    ['read|oper', '50.00%'],
    ['samples', 'No'],
    ['all', 'No'],
    ['\\[k', 'No'],
    ['Parse', '50.00%'],
  ];
  for (const [query, share] of cases) {
    await viewer.search(query);
    assert.equal((await viewer.matches()).split(' ')[0], share, query);
  }
  await viewer.press('Control+i');
  assert.match(await viewer.matches(), /^30.00%/);
  await viewer.button('Match case');
  assert.match(await viewer.matches(), /^50.00%/);
  await viewer.search('nothing');
  assert.equal(await viewer.matches(), 'No matches');
});

test('four keys start a search, and Esc ends it', async () => {
  const viewer = await open(LOCKS);
  for (const key of ['Control+f', 'Meta+f', 'F3', '/']) {
    await viewer.press(key, 'w', 'o');
    assert.equal(await viewer.matches(), '9.00% of all | 90 samples', key);
    await viewer.press('Escape');
    assert.equal(await viewer.matches(), '');
  }
});

test('next and previous go round the matches', async () => {
  const viewer = await open(LOCKS);
  await viewer.search('lock|work');
  const steps = [
    [() => viewer.press('Enter'), 800],
    [() => viewer.press('F3'), 90],
    [() => viewer.button('Next match'), 10],
    [() => viewer.press('n'), 800],
    [() => viewer.button('Previous match'), 10],
    [() => viewer.press('Shift+F3'), 90],
  ];
  for (const [step, total] of steps) {
    await step();
    assert.match((await viewer.figures())[0], new RegExp(`^Total ${total} `));
  }
});

test('the arrows walk the frames as they stand on the screen, and Enter zooms', async () => {
  const viewer = await open(LOCKS);
  const visited = [];
  for (const arrow of ['Up', 'Up', 'Up', 'Up', 'Up', 'Right', 'Right', 'Left', 'Right', 'Down']) {
    await viewer.press(`Arrow${arrow}`);
    visited.push(await viewer.name());
  }
  assert.deepEqual(visited, ['all', 'app', 'b', 'lock', 'lock', 'x', 'work', 'x', 'work', 'a']);
  await viewer.press('Enter');
  assert.equal(await viewer.hash, '#zoom=app/a');
  await viewer.button('Icicle');
  await viewer.press('ArrowDown', 'Enter');
  assert.equal(await viewer.hash, '#zoom=app/a/work&icicle=true');
});

test('? lists the keys, and Esc closes the list without resetting the zoom', async () => {
  const viewer = await open(LOCKS, {suffix: '#zoom=app/a'});
  await viewer.press('?');
  assert.match(await viewer.text('.dialog:visible'), /Walk the frames.*Match case/);
  await viewer.press('Escape');
  assert.deepEqual([await viewer.text('.dialog:visible'), await viewer.hash], ['', '#zoom=app/a']);
});

test('a tap zooms, and the frame can then be acted on', async () => {
  const viewer = await open(LOCKS, {hasTouch: true, viewport: {width: 400, height: 800}, options: ['-f', 'html']});
  await viewer.page.touchscreen.tap(...(await viewer.point(2, 0.95)));
  assert.equal(await viewer.name(), 'a');
  await viewer.page.getByRole('button', {name: 'Drop'}).tap();
  assert.equal((await viewer.figures())[0], 'Total 900 samples 90.00% of all');
});

test('Esc leaves the search box with the match selected, and a key that the menu shows works in it', async () => {
  const viewer = await open(LOCKS);
  await viewer.search('work');
  await viewer.press('Enter', 'Escape', 'Enter');
  assert.equal(await viewer.hash, '#zoom=app/a/work');
  await viewer.click(1, 0.5, {button: 'right'});
  await viewer.press('h');
  assert.deepEqual([await viewer.text('.menu:visible'), await viewer.hash], ['', '#zoom=a/work&hide=app']);
});

test('a name and a stack can be copied', async () => {
  const viewer = await open(LOCKS, {permissions: ['clipboard-read', 'clipboard-write']});
  const clipboard = () => viewer.page.evaluate(() => navigator.clipboard.readText());
  await viewer.click(3, 0.95, {button: 'right'});
  await viewer.locate('.menu').getByText('Copy stack').click();
  assert.equal(await clipboard(), 'app\na\nwork');
  await viewer.button('Copy name');
  assert.equal(await clipboard(), 'work');
  await viewer.press('Enter', 'l');
  assert.match(await clipboard(), /^file:.*svg#zoom=app\/a\/work$/);
});

test('weights follow --countname, --factor and --total, and huge ones show no wrong digit', async () => {
  const cases = [
    [['f 1500000000'], ['--countname', 'ns'], 'Total 1.50 s (1,500,000,000 ns) 100% of all'],
    [['f 3'], ['--countname', 'bytes', '--factor', '1024'], 'Total 3.00 KiB (3,072 bytes) 100% of all'],
    [['f 0.25', 'f 1'], [], 'Total 1.25 samples 100% of all'],
    [['f 50'], ['--total', '200'], 'Total 50 samples 25.00% of all'],
    [['f 9007199254740993'], [], 'Total ≈9.007199e+15 samples 100% of all'],
  ];
  for (const [lines, options, total] of cases) {
    const viewer = await open(lines, {options});
    assert.equal(await viewer.hover(1, 0.2), 'f');
    assert.equal((await viewer.figures())[0], total);
    assert.equal(await viewer.hover(1, 0.3), options.includes('--total') ? '' : 'f');
  }
});

test('a small frame beside a huge one stays exact', async () => {
  const viewer = await open(['huge 9000000000000000000', 'tiny;a 7', 'tiny;b 3'], {suffix: '#zoom=tiny'});
  assert.equal(await viewer.hover(2, 0.71), 'b');
  assert.deepEqual((await viewer.figures()).slice(0, 2), ['Total 3 samples <0.01% of all', '30.00% of the zoom']);
});

test('--minwidth prunes only the picture', async () => {
  const viewer = await open(LOCKS, {options: ['--minwidth', '50%']});
  assert.equal(await viewer.hover(3, 0.95), 'work');
});

test('the graph fits the window, with its root at the bottom, unless --width was given', async () => {
  const tall = [`main;${'deeper;'.repeat(99)}end 1`];
  const fitted = await open(tall);
  for (const width of [1220, 700]) {
    await fitted.page.setViewportSize({width, height: width / 2});
    await fitted.settle();
    assert.deepEqual([await fitted.width(), await fitted.hover(0, 0.5)], [width, 'all']);
  }
  const fixed = await open(tall, {options: ['--width', '3000']});
  await fixed.settle();
  assert.deepEqual([(await fixed.colors(0)).length, await fixed.hover(0, 0.1)], [2980, 'all']);
});

test('a tall graph opens at its root, grows on a zoom, and scrolls under the toolbar', async () => {
  const [wide, deep] = [deepStack('wide', 60), deepStack('deep', 150)];
  const viewer = await open([`app;${wide} 100000`, `app;rare;${deep} 1`, 'app 100000']);
  const sheet = await viewer.locate('.sheet').elementHandle();
  const growsTo = (rows) =>
    viewer.page.waitForFunction(([sheet, rows]) => sheet.offsetHeight === rows * 16 + 20, [sheet, rows]);
  await growsTo(62);
  assert.equal(await viewer.hover(0, 0.5), 'all');
  await viewer.search('rare');
  await viewer.press('Enter');
  await growsTo(153);
  await viewer.hover(10, 0.5);
  await viewer.page.mouse.wheel(0, -10000);
  await viewer.page.waitForFunction((graph) => graph.scrollTop === 0, await viewer.locate('.graph').elementHandle());
  await viewer.settle();
  assert.equal(await viewer.hover(-1, 0.5), 'deep149');
  assert.equal((await viewer.locate('header').boundingBox()).y, 0);
});

test('the theme follows the system and the button, and the tab has the title', async () => {
  const viewer = await open(LOCKS, {colorScheme: 'dark', options: ['--title', 'Nightly', '--subtitle', 'run 7']});
  const page = () => viewer.locate('.app').evaluate((app) => getComputedStyle(app).backgroundColor);
  assert.equal(await page(), 'rgb(24, 23, 21)');
  await viewer.button('Light or dark');
  assert.equal(await page(), 'rgb(253, 252, 250)');
  assert.deepEqual([await viewer.page.title(), await viewer.text('.heading > *')], ['Nightly', 'Nightly | run 7']);
});
