// Times the viewer's timeline on a JFR recording's allocations, beside the heat map of async-profiler's converter.
//
//   node bench/timeline.js FLAMEC INPUT.jfr [RUNS]
//
// The converter is looked for in $JFRCONV, then on PATH. Both tools select the middle half of the recording by one
// drag on their heat map, timed until the rows that are in the window have been drawn. flamec draws at the move, and
// the converter at the release. flamec's `load` is of a graph of the allocations alone, as the converter's is; the
// second row is of the graph of every metric, opened on the first.
const assert = require('node:assert/strict');
const {execFileSync} = require('node:child_process');
const {join} = require('node:path');
const {compare, scratchFolder, time} = require('./stopwatch.js');

const MEASURES = ['load', 'range', 'move range', 'thread', 'metric'];
/** The converter draws each second as a column of this many pixels. */
const PEER_COLUMN = 5;
/** In percent. A drag that was taken for a click would select less. */
const LEAST_SHARE = 10;

/** Presses at a quarter of the width, and returns the move to three quarters. */
async function beginDrag(page, left, width, y) {
  await page.mouse.move(left + width / 4, y);
  await page.mouse.down();
  return () => page.mouse.move(left + (3 * width) / 4, y);
}

async function timeFlamecRanges(page) {
  await page.keyboard.press('H');
  const {x, y, width, height} = await page.locator('.timeline .plot').boundingBox();
  const range = await time(page, 'pointermove', await beginDrag(page, x, width, y + height / 2));
  const [, share] = /([\d.]+)% of the whole/.exec(await page.locator('.timeline .summary').textContent());
  assert.ok(share > LEAST_SHARE, `the range has only ${share}% of the weight`);
  await page.mouse.up();
  const moved = await time(page, 'keydown', () => page.keyboard.press(']'));
  await page.keyboard.press('0');
  return {range, 'move range': moved};
}

async function timeThread(page) {
  await page.keyboard.press('p');
  await page.locator('.labels [role=checkbox]').first().hover();
  await page.mouse.down();
  const thread = await time(page, 'click', () => page.mouse.up());
  assert.match(page.url(), /where=/);
  return {thread};
}

async function driveAllocations(page) {
  return {...(await timeFlamecRanges(page)), ...(await timeThread(page))};
}

/** By a link, since opening the menu would decode the metric ahead of the click. */
async function driveEveryMetric(page) {
  await page.waitForTimeout(200);
  const metric = await page.evaluate(async () => {
    const start = performance.now();
    const {title} = document;
    location.hash = 'event=alloc';
    while (document.title === title) await new Promise((done) => setTimeout(done));
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    return performance.now() - start;
  });
  return {metric, ...(await driveAllocations(page))};
}

/** Runs in the page. The converter draws row by row on a timer, which it clears after the last. */
function awaitRowsInWindow(graph) {
  const context = graph.getContext('2d');
  const {clearInterval} = window;
  const bottom = innerHeight - graph.getBoundingClientRect().top;
  window.rowsDrawn = new Promise((done) => {
    window.clearInterval = (timer) => done(clearInterval(timer));
    context.fillRect = (x, y, width, height) => {
      CanvasRenderingContext2D.prototype.fillRect.call(context, x, y, width, height);
      if (y > 0 && y + height >= bottom) done();
    };
  });
}

async function drivePeer(page) {
  const canvas = page.locator('#heatmap-canvas');
  const {x, y, height} = await canvas.boundingBox();
  // The columns that have samples are those with a colour.
  const columns = await canvas.evaluate((heat, step) => {
    const {data} = heat.getContext('2d').getImageData(0, heat.height / 2, heat.width, 1);
    const lefts = Array.from({length: Math.floor(heat.width / step)}, (unused, column) => column * step + 2);
    return lefts.filter((left) => data[4 * left] !== data[4 * left + 2]);
  }, PEER_COLUMN);
  const move = await beginDrag(page, x + columns[0], columns.at(-1) - columns[0], y + height / 2);
  await move();
  // The press has the graph of one cell drawn.
  await page.waitForTimeout(500);
  const graph = page.locator('#canvas');
  const picture = () => graph.evaluate((drawn) => drawn.toDataURL());
  const before = await picture();
  await graph.evaluate(awaitRowsInWindow);
  const range = await time(page, 'pointerup', () => page.mouse.up());
  assert.notEqual(await picture(), before);
  return {range};
}

async function main(flamec, input, runs = 3) {
  const {findProgram} = await import('../tests/viewer/chromium.js');
  const folder = scratchFolder();
  const [alone, every, heatMap] = ['alloc.svg', 'every.svg', 'heatmap.html'].map((name) => join(folder, name));
  const converter = findProgram('JFRCONV', 'jfrconv');
  execFileSync(flamec, [input, '--event', 'alloc', '-o', alone]);
  execFileSync(flamec, [input, '-o', every]);
  if (converter) execFileSync(converter, ['--alloc', '-o', 'heatmap', input, heatMap]);
  console.log(`${input}: allocations, medians of ${runs} runs`);
  const tools = [
    {name: 'flamec', path: alone, drive: driveAllocations},
    {name: 'flamec, every metric', path: every, drive: driveEveryMetric},
    converter && {name: 'jfrconv', path: heatMap, drive: drivePeer},
  ];
  await compare(tools.filter(Boolean), MEASURES, runs);
}

if (process.argv.length < 4) {
  console.error('usage: node bench/timeline.js FLAMEC INPUT.jfr [RUNS]');
  process.exit(2);
}
main(...process.argv.slice(2));
