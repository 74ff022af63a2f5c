// Uses the viewer as a person does: with the mouse and the keys, reading what is on the screen.
import assert from 'node:assert/strict';
import {after, afterEach, before} from 'node:test';
import {pathToFileURL} from 'node:url';
import {launchChromium} from './chromium.js';
import {flamec, save} from './flamec.js';

export {CHANGED, HIGHLIGHT, LOCKS, deepStack} from './stacks.js';

const ROW_HEIGHT = 16;
const PADDING = 10;

let browser;
const problems = [];

before(async () => (browser = await launchChromium()));
after(() => browser.close());
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(problems.splice(0), []);
});

/** A page on which an exception, a dialog or a request to the network fails the test. */
export async function visit(path, suffix = '', contextOptions = {}) {
  const context = await browser.newContext({viewport: {width: 1220, height: 700}, ...contextOptions});
  context.setDefaultTimeout(120000);
  const page = await context.newPage();
  page.on('pageerror', (error) => problems.push(error.stack));
  page.on('dialog', (dialog) => problems.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on('request', (request) => /^(file|data|blob|about):/.test(request.url()) || problems.push(request.url()));
  await page.goto(pathToFileURL(path) + suffix);
  return page;
}

/** Draws the stacks with flamec, and opens the result. */
export async function open(lines, {options = [], suffix = '', ...contextOptions} = {}) {
  const path = save(options.includes('html') ? 'html' : 'svg', flamec(lines, ...options));
  const page = await visit(path, suffix, contextOptions);
  return Viewer.within(page, page);
}

/** Opens a page of someone else's. */
export function visitPage(body, contextOptions) {
  return visit(save('html', `<!doctype html><meta charset="utf-8"><title>Host</title>${body}`), '', contextOptions);
}

export class Viewer {
  /** `scope` is the page, a frame, or a locator around one graph. */
  static async within(page, scope) {
    await scope.locator('.app').waitFor();
    return Object.assign(new Viewer(), {page, scope});
  }

  locate(selector) {
    return this.scope.locator(selector);
  }

  async text(selector) {
    return (await this.texts(selector)).join(' | ');
  }

  async texts(selector) {
    return (await this.locate(selector).allTextContents()).map((text) => text.trim());
  }

  /** The frame that the details describe. */
  name() {
    return this.text('footer .name b');
  }

  figures() {
    return this.texts('footer .figure');
  }

  async matches() {
    await this.locate('.matches').getByText('Searching…').waitFor({state: 'detached'});
    return this.text('.matches > span');
  }

  /** The panel's rows, as `name self total`; `part` picks the weights or the shares. */
  rows(part = '.muted') {
    return this.locate('.list .row').evaluateAll(
      (rows, part) =>
        rows.map((row) => [...row.querySelectorAll(`.label, ${part}`)].map((cell) => cell.textContent).join(' ')),
      part,
    );
  }

  row(name) {
    return this.locate('.list .row').filter({has: this.page.getByText(name, {exact: true})});
  }

  button(label) {
    return this.scope.getByRole('button', {name: label, exact: true}).click();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async search(text) {
    await this.locate('input').click({clickCount: 3});
    await this.page.keyboard.type(text);
  }

  /**
   * A point in a row, a share of the way across, while the root is in view. Rows count upward from 0, or
   * downward from -1 in an icicle and in the lower half of the callers and callees.
   */
  async point(row, across) {
    const canvas = await this.locate('.graph canvas').boundingBox();
    const divider = await this.locate('.divider').boundingBox();
    const floor = divider ? divider.y : canvas.y + canvas.height - PADDING;
    const ceiling = divider ? divider.y + divider.height : canvas.y + PADDING;
    return [canvas.x + canvas.width * across, (row < 0 ? ceiling : floor) - (row + 0.5) * ROW_HEIGHT];
  }

  /** Returns the name that the tooltip gives; empty where there is no frame. */
  async hover(row, across) {
    await this.page.mouse.move(...(await this.point(row, across)));
    return this.text('.tooltip:visible .name b');
  }

  /** Clicks, and takes the pointer off the graph. */
  async click(row, across, {key, ...options} = {}) {
    if (key) await this.page.keyboard.down(key);
    await this.page.mouse.click(...(await this.point(row, across)), options);
    if (key) await this.page.keyboard.up(key);
    await this.page.mouse.move(0, 0);
  }

  /** The colour of each pixel along a row, `below` pixels under its middle. The default misses the labels. */
  async colors(row, below = -8) {
    const y = (await this.point(row, 0))[1] - (await this.locate('.graph canvas').boundingBox()).y + below;
    return this.locate('.graph canvas').evaluate((canvas, y) => {
      const {data} = canvas.getContext('2d').getImageData(0, y, canvas.width, 1);
      const hex = (at) => [...data.subarray(at, at + 3)].map((byte) => byte.toString(16).padStart(2, '0')).join('');
      return Array.from({length: canvas.width}, (pixel, x) => (data[x * 4 + 3] ? '#' + hex(x * 4) : ''));
    }, y);
  }

  /** The width of the rows with their padding, and with the room that is kept for a scroll bar. */
  async width() {
    const gutter = await this.locate('.graph').evaluate((graph) => graph.offsetWidth - graph.clientWidth);
    return (await this.colors(0)).length + 2 * PADDING + gutter;
  }

  /** How many whole percent of a row have a colour. */
  async percentIn(color, row, below) {
    const colors = await this.colors(row, below);
    return Math.round((100 * colors.filter((found) => found === color).length) / colors.length);
  }

  async reload() {
    await this.page.reload();
    await this.locate('.app').waitFor();
  }

  /** Waits for the browser to deliver scroll, resize and history events. */
  settle() {
    return this.locate('.app').evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
  }

  get hash() {
    return this.page.evaluate(() => location.hash);
  }
}
