// The timeline, the menu of metrics, the list of threads and the flame chart, used as a person does.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {deflateSync} from 'node:zlib';
import {Viewer, open, visit} from './driver.js';
import {flamec, save} from './flamec.js';
import {SHOP_JFR, SLOW_PHASE, sample} from './recordings.js';

const CHOSEN = '15,118,110';
const HIGHLIGHT = '139,47,214';
const STRIP_MIDDLE = 20;
const HEAT_TOP = 50;
const HEAT_HEIGHT = 150;

const openSlowPhase = (suffix = '', rest = {}) => open(SLOW_PHASE, {options: ['--group-by', 'none'], suffix, ...rest});

/** A point on the timeline, while that shows all ten seconds. */
async function pointAt(viewer, seconds, down = STRIP_MIDDLE) {
  const {x, y, width} = await viewer.locate('.plot').boundingBox();
  return [x + (width * seconds) / 10, y + down];
}

async function drag({page}, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, {steps: 3});
  await page.mouse.up();
}

async function dragSeconds(viewer, from, to) {
  await drag(viewer, await pointAt(viewer, from), await pointAt(viewer, to));
}

async function total(viewer) {
  return viewer.locate('footer .figure b').first().textContent();
}

/** The whole seconds in whose middle the foot of the strip has a colour. */
function secondsIn(viewer, color) {
  return viewer.locate('.plot canvas:first-child').evaluate((canvas, color) => {
    const at = (second) => canvas.getContext('2d').getImageData(((second + 0.52) * canvas.width) / 10, 30, 1, 1).data;
    return [...Array(10).keys()].filter((second) => at(second).slice(0, 3).join() === color);
  }, color);
}

test('a graph without times or labels has none of their controls', async () => {
  const viewer = await open(['a;b 1']);
  assert.equal(await viewer.locate('.timeline, .labels').count(), 0);
  assert.equal(await viewer.locate('button:visible').filter({hasText: /Threads|Labels|By time|Function$/}).count(), 0);
});

test('the figures follow a drag, which is one step for Undo', async () => {
  const viewer = await openSlowPhase('#panel=functions');
  await viewer.page.mouse.move(...(await pointAt(viewer, 4.01)));
  await viewer.page.mouse.down();
  await viewer.page.mouse.move(...(await pointAt(viewer, 4.99)));
  assert.equal(await total(viewer), '3.00 s');
  await viewer.page.mouse.move(...(await pointAt(viewer, 5.99)));
  await viewer.page.mouse.up();
  assert.equal(await viewer.hash, '#start=4&end=6&panel=functions');
  assert.match(await viewer.text('.summary'), /^4 – 6 s2 s · 27.27% of the whole/);
  assert.deepEqual((await viewer.rows('.share')).slice(0, 3).map((row) => row.split(' ')[0]).sort(), [
    'flush',
    'inflate',
    'parse',
  ]);
  await viewer.press('u');
  assert.equal(await total(viewer), '22.00 s');
});

test('a range is moved by its middle, resized by an end, and ended by a click outside it', async () => {
  const viewer = await openSlowPhase('#start=4&end=6');
  await dragSeconds(viewer, 5.01, 7.01);
  assert.equal(await viewer.hash, '#start=6&end=8');
  await dragSeconds(viewer, 6, 3.01);
  assert.equal(await viewer.hash, '#start=3&end=8');
  await viewer.page.mouse.click(...(await pointAt(viewer, 1)));
  assert.equal(await viewer.hash, '');
});

test('a zoom outlasts a drag that passes through time in which its frame did not run', async () => {
  const viewer = await openSlowPhase('#zoom=main/serve/compress');
  await dragSeconds(viewer, 1.01, 4.99);
  assert.deepEqual([await viewer.name(), await total(viewer)], ['compress', '1.00 s']);
});

test('on the heat map, time runs down the columns', async () => {
  const viewer = await openSlowPhase();
  await viewer.button('Heat map');
  assert.match(await viewer.text('.summary'), /500 ms down each column, 10 ms a cell/);
  const cell = (column, share) => pointAt(viewer, column + 0.25, HEAT_TOP + share * HEAT_HEIGHT + 1);
  await drag(viewer, await cell(4, 0.2), await cell(4.5, 0.6));
  assert.equal(await viewer.hash, '#start=4.1&end=4.81&heat=true');
});

test('a click on a frame, or a search, shows when it ran', async () => {
  const viewer = await openSlowPhase();
  await viewer.click(2, 0.95);
  assert.equal(await viewer.name(), 'flush');
  assert.deepEqual(await secondsIn(viewer, CHOSEN), [4, 5]);
  await viewer.press('Escape');
  await viewer.search('memcpy');
  assert.deepEqual(await secondsIn(viewer, HIGHLIGHT), [0, 1, 2, 3, 6, 7, 8, 9]);
  await viewer.page.mouse.move(...(await pointAt(viewer, 1.01)));
  assert.match(await viewer.text('.tooltip'), /matches 50.00%/);
});

test("the collector's pauses are counted, as far as they lie in the range", async () => {
  const varint = (value) => (value < 128 ? [value] : [128 + (value % 128), ...varint(Math.floor(value / 128))]);
  // From 1 s for 300 ms, and from 5 s for 40 ms. A step is stored doubled.
  const bytes = deflateSync(Buffer.from([2e9, 3e8, 8e9, 4e7].flatMap(varint))).toString('base64');
  const svg = flamec(SLOW_PHASE).replace('<style', `<metadata data-section="pauses">${bytes}</metadata>$&`);
  const page = await visit(save('svg', svg));
  const viewer = await Viewer.within(page, page);
  assert.match(await viewer.text('.summary'), /2 GC pauses, 340 ms/);
  await dragSeconds(viewer, 1.21, 3);
  assert.match(await viewer.text('.summary'), /1 GC pause, 100 ms/);
});

test('Compare names what grew, and a baseline of another length is compared by rate', async () => {
  const viewer = await openSlowPhase('#start=4&end=6&panel=functions');
  await viewer.button('Compare');
  assert.match(await viewer.hash, /diffStart=2&diffEnd=4/);
  assert.match(await viewer.text('.notes'), /self grew.*Before: 4.00 s. After: 6.00 s \(\+50.00%\)/);
  assert.match(await viewer.row('inflate').textContent(), /^inflate(\+50\.00%±\d+\.\d\d%){2}$/);
  await viewer.page.keyboard.down('Shift');
  await dragSeconds(viewer, 7.01, 7.99);
  await viewer.page.keyboard.up('Shift');
  assert.match(await viewer.text('.summary'), /against 7 – 8 sscaled by 2 /);
  assert.equal(await total(viewer), '4.00 s → 6.00 s');
  await viewer.press('v');
  assert.equal(await total(viewer), '6.00 s');
});

test('the keys set, move and narrow the range, and zoom the timeline', async () => {
  const viewer = await openSlowPhase();
  await viewer.press(']', ']', ']');
  assert.equal(await viewer.hash, '#start=2&end=3');
  await viewer.press('+', '[');
  assert.equal(await viewer.hash, '#start=1.75&end=2.25');
  await viewer.press('z');
  assert.match(await viewer.hash, /window=1\.6\d*\/2\.3/);
  await viewer.press('z', 'Escape');
  assert.equal(await viewer.hash, '');
});

test('the wheel zooms the timeline about the pointer', async () => {
  const viewer = await openSlowPhase();
  await viewer.page.mouse.move(...(await pointAt(viewer, 8)));
  await viewer.page.mouse.wheel(0, -250);
  await viewer.settle();
  const [from, to] = (await viewer.hash).replace('#window=', '').split('/').map(Number);
  assert.ok(Math.abs(from - 4) < 0.06 && Math.abs(to - 9) < 0.06, `${from} to ${to}`);
});

test('the menu gives each metric with its total, and zoom, search and range carry over', async () => {
  const viewer = await openSlowPhase('#end=1.2&zoom=main/serve&search=malloc');
  await viewer.press('e');
  const faults = viewer.locate('.metrics .main').filter({hasText: /faults.*60/i});
  await faults.click();
  assert.equal(await viewer.hash, '#event=page-faults&end=1.2&zoom=main/serve&search=malloc');
  assert.match(await viewer.text('h1'), /page-faults/);
  assert.match(await viewer.matches(), /100% of all/);
});

test('a link opens on another metric, and Back returns to it', async () => {
  const viewer = await open([], {options: [SHOP_JFR], suffix: '#event=alloc&weight=count'});
  await viewer.locate('h1').filter({hasText: 'allocation'}).waitFor();
  assert.match(await total(viewer), /^[\d,]+ (events|samples)$/);
  await viewer.press('0');
  assert.equal(await viewer.text('h1'), 'Flame Graph: CPU samples');
  await viewer.page.goBack();
  await viewer.locate('h1').filter({hasText: 'allocation'}).waitFor();
});

test('threads are listed by pool, and can be picked or put at the root', async () => {
  const viewer = await openSlowPhase('#start=4&end=6');
  await viewer.button('Threads');
  assert.deepEqual(await viewer.rows('.share'), ['worker × 2 66.67%', 'flusher 33.33%']);
  await viewer.locate('button.fold').click();
  await viewer.row('worker-2').getByRole('checkbox').click();
  await viewer.row('flusher').getByRole('checkbox').click();
  assert.equal(await total(viewer), '4.00 s');
  assert.match(await viewer.text('.chips'), /Only thread flusher, worker-2/);
  assert.equal((await viewer.rows('.share')).length, 4);
  await viewer.button('Pool');
  assert.deepEqual([await viewer.hover(1, 0.2), await viewer.hover(1, 0.8)], ['flusher', 'worker']);
});

test("the details give a function's module and hottest lines, and a frame can stand for a module", async () => {
  const viewer = await open([], {options: [SHOP_JFR], suffix: '#focus=Shop.tax'});
  assert.match(await viewer.text('footer'), /Line 51 \(69\.\d+%\)/);
  const native = await openSlowPhase('#zoom=main/serve/reply/memcpy');
  assert.match(await native.text('footer .name'), /libc\.so\.6/);
  await native.press('j', 'ArrowDown', 'Enter');
  assert.deepEqual([await native.hover(1, 0.5), await native.hover(2, 0.1)], ['shop', 'libc.so.6']);
});

test('a chart gives a call its start and duration, and a click makes that the range', async () => {
  const viewer = await openSlowPhase('#order=time&where=thread=2');
  assert.equal(await viewer.hover(-2, 0.5), 'worker-2 (102)');
  assert.equal(await viewer.hover(-5, 0.5), 'compress');
  assert.deepEqual((await viewer.figures()).slice(0, 2), ['Start 4 s', 'Duration 2 s']);
  await viewer.click(-5, 0.5);
  assert.match(await viewer.hash, /^#start=4&end=6&/);
  await viewer.press('ArrowDown');
  assert.equal(await viewer.name(), 'inflate');
  await viewer.press('w');
  assert.deepEqual([await viewer.name(), await total(viewer)], ['inflate', '2.00 s']);
});

test('in a chart idle time is empty, matches are stepped through, and a lane can be seen alone', async () => {
  const viewer = await openSlowPhase('#order=time&search=reply');
  await viewer.press('n', 'n');
  assert.deepEqual([await viewer.text('.place'), (await viewer.figures())[0]], ['2 of 2', 'Start 6 s']);
  assert.equal(await viewer.hover(-13, 0.5), 'flusher (103)');
  assert.deepEqual([await viewer.hover(-15, 0.2), await viewer.hover(-15, 0.5)], ['', 'flush']);
  await viewer.click(-13, 0.5);
  assert.equal(await viewer.hover(-2, 0.5), 'flusher (103)');
});

test('a link whose condition would freeze the page opens without it, and one that is quick holds', async () => {
  const lines = [...SLOW_PHASE, sample(0, 'w'.repeat(60), 104, 'main')];
  const viewer = await open(lines, {suffix: '#where=thread=(w%2B)%2Bx&where=thread=^flu.*r$'});
  assert.match(await viewer.text('.notice'), /Not found here: thread=\(w\+\)\+x/);
  assert.equal(await viewer.hover(1, 0.5), 'flusher');
});
