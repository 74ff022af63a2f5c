// What must work in every browser, for the SVG and the HTML page. BROWSERS names those to use: by default, Chromium.
import assert from 'node:assert/strict';
import {after, before, describe, test} from 'node:test';
import {pathToFileURL} from 'node:url';
import {flamec, inline, save} from './flamec.js';
import {SLOW_PHASE} from './recordings.js';
import {CHANGED, HIGHLIGHT, LOCKS, deepStack} from './stacks.js';
import {LAUNCHERS, eventually} from './webdriver.js';

const DEEP = [`${deepStack('f', 120)} 1`];

/** The viewer in one browser. Not every driver waits for input to take effect, so a check is tried until it holds. */
class Session {
  constructor(browser) {
    this.browser = browser;
  }

  async open(extension, content, suffix = '') {
    await this.browser.visit(pathToFileURL(save(extension, content)) + suffix);
    await this.expect((root) => !!root.querySelector('.app'), true);
    await this.browser.move(1, 1);
  }

  /** Runs a function on the viewer's shadow root. */
  run(code, ...values) {
    const root = "document.querySelector('foreignObject').firstChild.shadowRoot";
    return this.browser.evaluate(`(...values) => (${code})(${root}, ...values)`, ...values);
  }

  expect(code, expected, ...values) {
    return eventually(async () => assert.deepEqual(await this.run(code, ...values), expected));
  }

  expectText(selector, expected) {
    return this.expect((root, selector) => root.querySelector(selector).textContent, expected, selector);
  }

  expectName(name) {
    return this.expectText('footer .name b', name);
  }

  boundsOf(selector) {
    return this.run((root, selector) => {
      const {x, y, width, height} = root.querySelector(selector).getBoundingClientRect();
      return {x, y, width, height};
    }, selector);
  }

  async hover(row, across) {
    const {x, y, width, height} = await this.boundsOf('.graph canvas');
    await this.browser.move(x + width * across, y + height - 10 - (row + 0.5) * 16);
  }

  async click(row, across, button = 'left') {
    await this.hover(row, across);
    await this.browser.click(button);
    await this.browser.move(1, 1);
  }

  async clickOn(selector) {
    const {x, y, width, height} = await this.boundsOf(selector);
    await this.browser.move(x + width / 2, y + height / 2);
    await this.browser.click('left');
  }

  async press(...keys) {
    for (const key of keys) await this.browser.press(key);
  }
}

/** The colour of the canvas near the top of a row, in the middle. */
function colorAt(root, row) {
  const canvas = root.querySelector('.graph canvas');
  const y = canvas.height - (10 + row * 16 + 15) * devicePixelRatio;
  const {data} = canvas.getContext('2d').getImageData(canvas.width / 2, y, 1, 1);
  return '#' + [...data.subarray(0, 3)].map((byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** Keeps what the viewer would download in `window.saved`: its name and its first bytes. */
function catchDownloads() {
  let content;
  URL.createObjectURL = (blob) => (content = blob) && 'blob:caught';
  HTMLAnchorElement.prototype.click = async function () {
    window.saved = [this.download, (await content.slice(0, 14).text()).replace(/[^ -~]/g, '')];
  };
}

const CHECKS = {
  async 'fills the window, and a deep graph scrolls'(session, open) {
    await open(DEEP);
    await session.expect((root) => root.querySelector('.app').offsetHeight - innerHeight, 0);
    await session.expect((root) => root.querySelector('.sheet').offsetHeight, 121 * 16 + 20);
    await session.hover(1, 0.5);
    await session.expectName('f0');
    await session.press('PageUp');
    await session.expect((root) => {
      const {scrollTop, scrollHeight, clientHeight} = root.querySelector('.graph');
      return scrollTop < scrollHeight - 1.5 * clientHeight;
    }, true);
  },

  async 'picks a range on the timeline, another metric, and a thread'(session, open) {
    await open(SLOW_PHASE, '#panel=labels');
    await session.clickOn('.plot');
    await session.expectText('footer .figure b', '150.00 ms');
    await session.press('Escape');
    await session.clickOn('.labels .row:nth-child(2) .label');
    await session.expectText('footer .figure b', '2.00 s');
    await session.press('0', 'e');
    await session.clickOn('.metrics .main:not([aria-checked=true])');
    await session.expectText('h1', 'Flame Graph: page-faults');
  },

  async 'hovers, zooms, and goes back'(session, open) {
    await open(LOCKS);
    await session.hover(3, 0.95);
    await session.expectText('.tooltip .name b', 'work');
    await session.expectText('footer .figure', 'Total 90 samples 9.00% of all');
    await session.click(2, 0.95);
    await session.expect(() => location.hash, '#zoom=app/a');
    await session.expectName('a');
    await session.run(() => history.back());
    await session.expectName('all');
  },

  async 'searches by text and by pattern, and steps through the matches'(session, open) {
    await open(LOCKS);
    await session.clickOn('input');
    await session.press(...'lock');
    await session.expectText('.matches b', '81.00%');
    await session.expect(colorAt, HIGHLIGHT, 3);
    await open(LOCKS, '#search=lock|w.*k');
    await session.expectText('.matches b', '90.00%');
    await session.press('n');
    await session.expectText('.place', '1 of 3');
  },

  async 'follows a link, and lists functions and calls'(session, open) {
    await open(LOCKS, '#zoom=app/a&panel=functions&theme=dark');
    await session.expectText('.list .row', 'work9090.00%9090.00%');
    await session.expect((root) => getComputedStyle(root.querySelector('.app')).backgroundColor, 'rgb(24, 23, 21)');
    await session.clickOn('[name=callTree]');
    await session.expectText('.list .label', 'a');
  },

  async 'follows a drag along the timeline'(session, open) {
    await open(SLOW_PHASE);
    const {x, y, width} = await session.boundsOf('.plot canvas');
    await session.browser.move(x + width * 0.45, y + 10);
    await session.browser.dragTo(x + width * 0.55, y + 10);
    await session.expect(() => location.hash.includes('='), true);
    await session.hover(3, 0.1);
    await session.expectName('flush');
  },

  async 'colours a differential'(session, open) {
    await open(CHANGED);
    await session.expect(colorAt, '#8c8cff', 2);
  },

  async 'puts a picture of the view in its place for printing'(session, open) {
    await open(LOCKS, '#zoom=app/a');
    const shown = (root) => [
      getComputedStyle(root.querySelector('.graph')).visibility,
      [...document.querySelectorAll('svg svg text')].map((text) => text.textContent).slice(2),
    ];
    await session.run(() => dispatchEvent(new Event('beforeprint')));
    await session.expect(shown, ['hidden', ['all', 'app', 'a', 'work', 'lock']]);
    await session.run(() => dispatchEvent(new Event('afterprint')));
    await session.expect(shown, ['visible', []]);
  },

  async 'saves the view'(session, open) {
    await open(LOCKS, '#zoom=app/a');
    await session.run(catchDownloads);
    const choose = async (item) => {
      await session.clickOn('[name=save]');
      await session.expect((root) => root.querySelector('.backdrop').hidden, false);
      await session.clickOn(`.menu > :${item}`);
    };
    await choose('first-child');
    await session.expect(() => [window.saved[0], window.saved[1].slice(0, 3)], ['Flame-Graph-a.png', 'PNG']);
    await choose('last-child');
    await session.expect(() => window.saved, ['Flame-Graph-a.folded', 'app;a;lock 10']);
  },
};

async function checkMenu(session, open) {
  await open(LOCKS);
  await session.click(2, 0.5, 'right');
  await session.expectText('.menu button', 'ZoomEnter');
  await session.press('ArrowDown', 'ArrowDown', 'Enter');
  await session.expect(() => location.hash, '#focus=b');
  await session.press('u', 'r');
  await session.expect((root) => root.querySelector('[name=reverse]').ariaPressed, 'true');
  await session.hover(1, 0.5);
  await session.expectName('lock');
}

for (const name of (process.env.BROWSERS || 'chromium').split(' ')) {
  describe(name, () => {
    let session;
    before(async () => (session = new Session(await LAUNCHERS[name]())));
    after(() => session?.browser.close());

    const testEachFormat = (title, check) => {
      for (const format of ['svg', 'html']) {
        const open = (lines, suffix) => session.open(format, flamec(lines, '-f', format), suffix);
        test(`the ${format} ${title}`, () => check(session, open));
      }
    };

    for (const [title, check] of Object.entries(CHECKS)) testEachFormat(title, check);

    test('an inline graph fills its block, and is under the pointer', async () => {
      await session.open('html', `<!doctype html><meta charset="utf-8"><div style="margin:30px">${inline(DEEP)}</div>`);
      await session.expect(
        (root) => {
          const [app, svg] = [root.querySelector('.app'), document.querySelector('svg')];
          return ['top', 'bottom'].map(
            (edge) => Math.abs(app.getBoundingClientRect()[edge] - svg.getBoundingClientRect()[edge]) < 1,
          );
        },
        [true, true],
      );
      await session.hover(3, 0.5);
      await session.expectName('f2');
    });

    // This comes last, because WebKit's driver never lets go of the right button.
    testEachFormat('has a menu and keys that reshape the graph', checkMenu);
  });
}
