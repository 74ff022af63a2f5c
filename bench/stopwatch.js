// Times a page's load and its answer to an input event, each up to the second animation frame after it.
const {mkdtempSync, rmSync, statSync} = require('node:fs');
const {tmpdir} = require('node:os');
const {join} = require('node:path');
const {pathToFileURL} = require('node:url');

const VIEWPORT = {width: 1220, height: 900};

/** Runs in the page before its own script. */
function installStopwatch() {
  const drawn = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  window.loaded = new Promise((done) => addEventListener('load', done)).then(async () => {
    const svg = document.documentElement;
    if (svg.classList.contains('flamec') && !svg.dataset.viewer) {
      await new Promise((done) => new MutationObserver(done).observe(svg, {attributeFilter: ['data-viewer']}));
    }
    await drawn();
    return performance.now();
  });
  const next = (type) => new Promise((done) => addEventListener(type, done, {capture: true, once: true}));
  window.startStopwatch = async (type) => {
    await drawn();
    window.elapsed = next(type).then(async (event) => {
      // For a page that goes on drawing after the event, whoever drives it sets this promise.
      await window.rowsDrawn;
      await drawn();
      return performance.now() - event.timeStamp;
    });
  };
}

async function time(page, eventType, act) {
  await page.waitForTimeout(200);
  await page.evaluate((type) => window.startStopwatch(type), eventType);
  await act();
  return page.evaluate(() => window.elapsed);
}

/** Opens a file in a new page, and gives the page and the time that it took to load. */
async function load(browser, path) {
  const page = await browser.newPage({viewport: VIEWPORT});
  page.setDefaultTimeout(300000);
  await page.addInitScript(installStopwatch);
  // Let the browser finish starting this page and clearing away the last tool's.
  await page.waitForTimeout(1000);
  await page.goto(pathToFileURL(path).href);
  return {page, milliseconds: await page.evaluate(() => window.loaded)};
}

/** Prints each tool's medians, and how the best peer's compare with those of the first tool. */
function report(tools, measures) {
  const median = ({runs}, key) => runs.map((times) => times[key]).sort((a, b) => a - b)[runs.length >> 1];
  const print = (label, cells) => console.log(label.padEnd(22) + cells.map((cell) => cell.padStart(13)).join(''));
  const [flamec] = tools;
  const peers = tools.filter(({name}) => !name.startsWith('flamec'));
  print('', ['file', ...measures]);
  for (const tool of tools) {
    const times = measures.map((key) => median(tool, key)).map((ms) => (ms ? `${ms.toFixed(0)} ms` : '-'));
    print(tool.name, [`${(statSync(tool.path).size / 1e6).toFixed(2)} MB`, ...times]);
  }
  if (!peers.length) return console.log('No peer was found.');
  const ratios = measures.map((key) => Math.min(...peers.map((peer) => median(peer, key))) / median(flamec, key));
  print('best peer / flamec', ['', ...ratios.map((ratio) => (ratio ? `${ratio.toFixed(1)}x` : '-'))]);
}

/** Runs each tool's `drive` on its page. Taking turns spreads any drift in the machine's load over all of them. */
async function compare(tools, measures, runs) {
  const {launchChromium} = await import('../tests/viewer/chromium.js');
  const timed = tools.map((tool) => ({...tool, runs: []}));
  const browser = await launchChromium();
  try {
    for (let run = 0; run < runs; run++) {
      for (const tool of timed) {
        const {page, milliseconds} = await load(browser, tool.path);
        tool.runs.push({load: milliseconds, ...(await tool.drive(page, milliseconds))});
        await page.close();
      }
    }
  } finally {
    await browser.close();
  }
  report(timed, measures);
}

/** A folder that goes when the program ends. */
function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'flamec-bench-'));
  process.on('exit', () => rmSync(folder, {recursive: true}));
  return folder;
}

module.exports = {VIEWPORT, compare, scratchFolder, time};
