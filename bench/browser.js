// Times flamec's viewer in headless Chromium, beside those of inferno and flamegraph.pl.
//
//   node bench/browser.js FLAMEC INPUT.folded [RUNS]
//
// It needs `npm --prefix tests/viewer ci`. The peers are looked for in $INFERNO_FLAMEGRAPH and $FLAMEGRAPH_PL,
// then on PATH. An action is timed from its input event to the second animation frame after it, and a load
// from the start of navigation. All tools zoom to the same frame, and search for its function's name and then
// for that name's last word, which has many more matches.
const assert = require('node:assert/strict');
const {execFileSync} = require('node:child_process');
const {readFileSync, writeFileSync} = require('node:fs');
const {join} = require('node:path');
const {VIEWPORT, compare, scratchFolder, time} = require('./stopwatch.js');

const MEASURES = ['load', 'zoom', 'search name', 'search word', 'load + zoom', 'reverse', 'callers'];

async function timeClick(page, x, y) {
  await page.mouse.move(x, y);
  return time(page, 'click', () => page.mouse.click(x, y));
}

async function driveFlamec(page, {name, across, depth, queries}) {
  const text = (selector) => page.locator(selector).first().textContent();
  const canvas = await page.locator('.graph canvas').boundingBox();
  const rowMiddle = (row) => canvas.y + canvas.height - 10 - (row + 0.5) * 16;
  const zoom = await timeClick(page, canvas.x + canvas.width * across, rowMiddle(depth));
  assert.match(page.url(), /#zoom=/);
  await page.mouse.move(0, 0);
  assert.equal(await text('footer .name b'), name);
  const callers = await time(page, 'keydown', () => page.keyboard.press('c'));
  assert.ok(await page.locator('.divider').isVisible());
  await page.keyboard.press('0');
  const searches = {};
  for (const [measure, query] of Object.entries(queries)) {
    await page.keyboard.press('/');
    searches[measure] = await time(page, 'beforeinput', () => page.keyboard.insertText(query));
    assert.match(await text('.matches'), /% of all/);
    await page.keyboard.press('Escape');
  }
  const reverse = await time(page, 'keydown', () => page.keyboard.press('r'));
  await page.mouse.move(canvas.x + 1, rowMiddle(1));
  const [total, self] = await page.locator('footer .figure b').allTextContents();
  assert.equal(self, total, 'the first row should hold leaves');
  return {zoom, ...searches, reverse, callers};
}

async function drivePeer(page, {name, weight, queries}) {
  const rect = await page.evaluateHandle((title) => {
    const found = [...document.querySelectorAll('#frames title')].find((each) => each.textContent.startsWith(title));
    found.parentNode.scrollIntoView({block: 'center'});
    return found.parentNode.querySelector('rect');
  }, `${name} (${weight} `);
  const bounds = () => rect.evaluate((element) => element.getBoundingClientRect().toJSON());
  const {x, y, width, height} = await bounds();
  const zoom = await timeClick(page, x + width / 2, y + height / 2);
  assert.ok((await bounds()).width > 1100, 'the frame should span the graph');
  await page.locator('#unzoom').dispatchEvent('click');
  assert.ok((await bounds()).width < 1100, 'the zoom should have been reset');
  const searches = {};
  for (const [measure, query] of Object.entries(queries)) {
    await page.evaluate((query) => void (window.prompt = () => query), query);
    searches[measure] = await time(page, 'keydown', () => page.keyboard.press('F3'));
    assert.match(await page.locator('#matched').textContent(), /Matched: [\d.]+%/);
    await page.keyboard.press('F3');
    assert.equal(await page.locator('#matched').textContent(), '');
  }
  return {zoom, ...searches};
}

/** The widest frame in flamec's static picture that has under half of all, in a row that is in view. */
function chooseFrame(svg) {
  const pattern = /<title>([^&<]*) \(([\d,]+) [^<]*<\/title><rect x="(.*?)" y="(.*?)" width="(.*?)"/g;
  const [root, ...boxes] = [...svg.matchAll(pattern)].map(([, name, weight, x, y, width]) => ({
    name,
    weight,
    x: +x,
    y: +y,
    width: +width,
  }));
  const candidates = boxes.filter(({y, width}) => width < root.width / 2 && root.y - y < VIEWPORT.height - 250);
  const {name, weight, x, y, width} = candidates.sort((a, b) => b.width - a.width)[0];
  const queries = {
    'search name': name.match(/\w+/g).at(-1),
    'search word': name.match(/[A-Z]?[a-z]+|\d+|[A-Z]+/g).at(-1),
  };
  return {name, weight, queries, across: (x + width / 2 - root.x) / root.width, depth: (root.y - y) / 16};
}

async function main(flamec, input, runs = 3) {
  const {findProgram} = await import('../tests/viewer/chromium.js');
  const folder = scratchFolder();
  const tools = [
    ['flamec', flamec, driveFlamec],
    ['inferno', findProgram('INFERNO_FLAMEGRAPH', 'inferno-flamegraph'), drivePeer],
    ['flamegraph.pl', findProgram('FLAMEGRAPH_PL', 'flamegraph.pl'), drivePeer],
  ]
    .filter(([, program]) => program)
    .map(([name, program, drive]) => {
      const path = join(folder, `${name}.svg`);
      writeFileSync(path, execFileSync(program, [input], {maxBuffer: 2 ** 30}));
      return {name, path, drive};
    });
  const frame = chooseFrame(readFileSync(tools[0].path, 'utf8'));
  console.log(`${input}: medians of ${runs} runs, zooming to ${frame.name}`);
  console.log(`searching for ${Object.values(frame.queries).join(' and ')}`);
  const driving = (drive) => async (page, load) => {
    const times = await drive(page, frame);
    return {...times, 'load + zoom': load + times.zoom};
  };
  await compare(tools.map((tool) => ({...tool, drive: driving(tool.drive)})), MEASURES, runs);
}

if (process.argv.length < 4) {
  console.error('usage: node bench/browser.js FLAMEC INPUT.folded [RUNS]');
  process.exit(2);
}
main(...process.argv.slice(2));
