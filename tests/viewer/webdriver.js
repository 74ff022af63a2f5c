// Drives Firefox, WebKitGTK and Chromium through the little that all three have in common.
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {mkdtempSync, readFileSync, writeFileSync} from 'node:fs';
import {connect, createServer} from 'node:net';
import {join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {findProgram, launchChromium} from './chromium.js';
import {scratch} from './flamec.js';

/**
 * @typedef {object} Browser
 * @property {(url: string) => Promise<unknown>} visit
 * @property {(code: Function, ...values: unknown[]) => Promise<any>} evaluate
 * @property {(x: number, y: number) => Promise<unknown>} move
 * @property {(button: 'left' | 'right') => Promise<unknown>} click Where the pointer is.
 * @property {(x: number, y: number) => Promise<unknown>} dragTo From where the pointer is.
 * @property {(key: string) => Promise<unknown>} press
 * @property {() => Promise<Buffer>} screenshot
 * @property {() => Promise<unknown>} close
 */

const WINDOW = {width: 1220, height: 800};
const PATIENCE_MILLISECONDS = 120000;
const WEBDRIVER_KEYS = {Enter: '\ue006', Escape: '\ue00c', PageUp: '\ue00e', ArrowUp: '\ue013', ArrowDown: '\ue015'};

/** Tries again until an attempt neither throws nor is rejected. */
export async function eventually(attempt) {
  for (const deadline = Date.now() + PATIENCE_MILLISECONDS; ; await sleep(50)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

function requireProgram(variable, ...names) {
  const path = findProgram(variable, ...names);
  if (!path) throw new Error(`${names[0]} is not on PATH: run 'make deps-browsers', or set ${variable} to its path`);
  return path;
}

/** Starts a program with a home of its own, and returns a function that ends it and all that it started. */
function start(program, options) {
  const env = {...process.env, HOME: mkdtempSync(join(scratch, 'home-'))};
  const child = spawn(program, options, {env, stdio: 'ignore', detached: true});
  const exited = once(child, 'exit');
  const kill = () => child.exitCode === null && child.signalCode === null && process.kill(-child.pid);
  process.prependListener('exit', kill);
  // A browser that never answers must not keep the tests from ending.
  child.unref();
  return async () => {
    child.ref();
    kill();
    await exited;
  };
}

/**
 * @param {(command: string, parameters?: object) => Promise<any>} send Takes the names of Firefox's commands.
 * @returns {Promise<Browser>}
 */
async function overWebDriver(send, close) {
  const act = (type, actions) => send('PerformActions', {actions: [{type, id: type, actions}]});
  const moveTo = (x, y) => ({type: 'pointerMove', x: Math.round(x), y: Math.round(y), duration: 0});
  await send('SetWindowRect', WINDOW);
  return {
    visit: (url) => send('Navigate', {url}),
    evaluate: (code, ...args) => send('ExecuteScript', {script: `return (${code})(...arguments)`, args}),
    // Firefox's driver can fail to reach a page that has only just loaded, and a move does no harm twice.
    move: (x, y) => eventually(() => act('pointer', [moveTo(x, y)])),
    dragTo: (x, y) => act('pointer', [{type: 'pointerDown', button: 0}, moveTo(x, y), {type: 'pointerUp', button: 0}]),
    click(name) {
      const button = name === 'right' ? 2 : 0;
      return act(
        'pointer',
        ['pointerDown', 'pointerUp'].map((type) => ({type, button})),
      );
    },
    press: (key) =>
      act(
        'key',
        ['keyDown', 'keyUp'].map((type) => ({type, value: WEBDRIVER_KEYS[key] ?? key})),
      ),
    screenshot: async () => Buffer.from(await send('TakeScreenshot', {full: false}), 'base64'),
    close,
  };
}

/** Marionette's messages are JSON after a length and a colon. */
async function* marionetteMessages(socket) {
  let unread = Buffer.alloc(0);
  for await (const chunk of socket) {
    unread = Buffer.concat([unread, chunk]);
    for (let colon; (colon = unread.indexOf(':')) > 0;) {
      const end = colon + 1 + Number(unread.toString('utf8', 0, colon));
      if (unread.length < end) break;
      yield JSON.parse(unread.toString('utf8', colon + 1, end));
      unread = unread.subarray(end);
    }
  }
}

/** Debian has no geckodriver, so this speaks Marionette, the protocol into which geckodriver translates. */
async function launchFirefox() {
  const profile = mkdtempSync(join(scratch, 'firefox-'));
  const preferences = {'marionette.port': 0, 'network.proxy.type': 0, 'network.dns.disabled': true};
  const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  writeFileSync(join(profile, 'user.js'), lines.join(''));
  const program = requireProgram('FIREFOX', 'firefox-esr', 'firefox');
  const stop = start(program, ['--headless', '--marionette', '--no-remote', '--profile', profile]);
  const socket = await eventually(async () => {
    const attempt = connect(Number(readFileSync(join(profile, 'MarionetteActivePort'), 'utf8')), '127.0.0.1');
    await once(attempt, 'connect');
    return attempt;
  });
  const messages = marionetteMessages(socket);
  const send = async (command, parameters = {}) => {
    const request = JSON.stringify([0, 0, `WebDriver:${command}`, parameters]);
    socket.write(`${Buffer.byteLength(request)}:${request}`);
    const [, , error, result] = (await messages.next()).value;
    if (error) throw new Error(`${command}: ${error.message}`);
    return result?.value;
  };
  // Firefox speaks first.
  await messages.next();
  await send('NewSession');
  return overWebDriver(send, () => {
    socket.destroy();
    return stop();
  });
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const {port} = server.address();
  await once(server.close(), 'close');
  return port;
}

const WEBDRIVER_ROUTES = {
  Navigate: ['POST', 'url'],
  ExecuteScript: ['POST', 'execute/sync'],
  PerformActions: ['POST', 'actions'],
  SetWindowRect: ['POST', 'window/rect'],
  TakeScreenshot: ['GET', 'screenshot'],
};

/** WebKitGTK cannot run without a display, so it gets a virtual one. */
async function launchWebKit() {
  const port = await freePort();
  const driver = requireProgram('WEBKIT_DRIVER', 'WebKitWebDriver');
  const display = ['--auto-servernum', '--server-args=-screen 0 1400x1000x24'];
  const stop = start(requireProgram('XVFB_RUN', 'xvfb-run'), [...display, driver, `--port=${port}`]);
  const request = async (method, path, parameters) => {
    const body = method === 'POST' ? JSON.stringify(parameters) : undefined;
    const response = await fetch(`http://127.0.0.1:${port}/${path}`, {method, body});
    const {value} = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  };
  await eventually(() => request('GET', 'status'));
  const session = `session/${(await request('POST', 'session', {capabilities: {}})).sessionId}`;
  const send = (command, parameters) => {
    const [method, path] = WEBDRIVER_ROUTES[command];
    return request(method, `${session}/${path}`, parameters);
  };
  return overWebDriver(send, () => request('DELETE', session).finally(stop));
}

/** @returns {Promise<Browser>} */
async function launchChromiumPage() {
  const browser = await launchChromium();
  const page = await browser.newPage({viewport: WINDOW});
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  return {
    visit: (url) => page.goto(url),
    evaluate: (code, ...values) => page.evaluate(`(${code})(...${JSON.stringify(values)})`),
    move: (x, y) => page.mouse.move(x, y),
    async click(button) {
      await page.mouse.down({button});
      await page.mouse.up({button});
    },
    async dragTo(x, y) {
      await page.mouse.down();
      await page.mouse.move(x, y);
      await page.mouse.up();
    },
    press: (key) => page.keyboard.press(key),
    screenshot: () => page.screenshot(),
    close: () => browser.close(),
  };
}

export const LAUNCHERS = {chromium: launchChromiumPage, firefox: launchFirefox, webkit: launchWebKit};
