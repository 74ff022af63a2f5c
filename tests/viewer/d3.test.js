// The JSON output, drawn by the package that it is meant for.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {fileURLToPath} from 'node:url';
import {launchChromium} from './chromium.js';
import {flamec} from './flamec.js';

// In an order that has each after those it needs.
const D3_PARTS = 'selection format array hierarchy color interpolate scale ease dispatch timer transition'.split(' ');
const SCRIPTS = D3_PARTS.map((part) => `d3-${part}/dist/d3-${part}.js`);
SCRIPTS.push('d3-flame-graph/dist/d3-flamegraph.umd.js');

test('d3-flame-graph draws -f json with the right totals and widths', async (context) => {
  const tree = JSON.parse(flamec(['main;load;"<read>" 60', 'main;load 15', 'main;save 25'], '-f', 'json'));
  const browser = await launchChromium();
  context.after(() => browser.close());
  const page = await browser.newPage();
  for (const script of SCRIPTS) {
    await page.addScriptTag({path: fileURLToPath(new URL(`node_modules/${script}`, import.meta.url))});
  }
  await page.evaluate((data) => {
    const {d3, flamegraph} = globalThis;
    d3.select('body').datum(data).call(flamegraph.default().width(1000).transitionDuration(0));
  }, tree);
  await page.locator('g.frame[width="600"]').waitFor();
  const frames = await page.$$eval('g.frame', (all) =>
    all.map((frame) => `${frame.querySelector('title').textContent} ${frame.getAttribute('width')}`),
  );
  assert.deepEqual(frames.sort(), [
    '"<read>" (60.000%, 60 samples) 600',
    'all (100.000%, 100 samples) 1000',
    'load (75.000%, 75 samples) 750',
    'main (100.000%, 100 samples) 1000',
    'save (25.000%, 25 samples) 250',
  ]);
});
