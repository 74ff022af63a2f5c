// The keyboard.
import {Lane} from './calls.js';
import {ALL_COMMANDS, ZOOM_COMMAND, isAvailable} from './commands.js';
import {stepToHit} from './matches.js';
import {NO_RANGES} from './ranges.js';

/**
 * @typedef {import('./app.js').App} App
 * @typedef {import('./tree.js').TreeNode} TreeNode
 */

/** @type {Record<string, number | undefined>} How many windows each key scrolls by. */
const PAGING = {PageUp: -0.9, PageDown: 0.9, Home: -Infinity, End: Infinity};

/**
 * The next sibling, however thin, or else the next box in the row.
 * @param {App} app
 * @param {TreeNode} node
 * @param {number} step
 */
function neighbour({graph, scene}, node, step) {
  const half = graph.halfOf(node);
  const box = graph.findBox(node);
  if (!half || !box || !node.parent || node.depth <= half.zoom.depth) return node;
  const family = node instanceof Lane ? scene.chart?.lanes ?? [] : node.parent.children;
  const siblings = family.filter((child) => child.weight && (!scene.chart || graph.findBox(child)));
  const row = half.rows[node.depth] ?? [];
  const beyond = row.filter((other) => other.node.parent !== node.parent && (other.x - box.x) * step > 0);
  return siblings[siblings.indexOf(node) + step] ?? beyond.at(step > 0 ? 0 : -1)?.node ?? node;
}

/**
 * @param {App} app
 * @param {TreeNode} node
 * @param {boolean} upward
 */
function aboveOrBelow({scene}, node, upward) {
  if (scene.chart) return scene.chart.aboveOrBelow(node, upward);
  const otherRoot = scene.zooms.find((root) => root.tree !== node.tree);
  if (upward !== scene.growsUp(node.tree)) return node.parent ?? otherRoot ?? node;
  const next = scene.zooms[0].path[node.depth + 1] ?? node.heaviestChildren[0];
  return next?.weight ? next : node;
}

/**
 * @param {App} app
 * @param {string} key
 */
function walk(app, key) {
  let node = app.selected;
  if (!node || !app.graph.findBox(node)) node = app.scene.chart?.lanes[0] ?? app.scene.zooms[0];
  else if (/Up|Down/.test(key)) node = aboveOrBelow(app, node, key === 'ArrowUp');
  else node = neighbour(app, node, key === 'ArrowRight' ? 1 : -1);
  app.select(node);
  app.graph.scrollTo(node);
  // Enter now means this frame, and not the button that had the focus.
  app.graph.element.focus({preventScroll: true});
}

/**
 * Up and Down go through a menu or the panel's rows.
 * @param {App} app
 * @param {Element} list
 * @param {string} key
 */
function moveInList({root}, list, key) {
  const step = key === 'ArrowDown' ? 1 : -1;
  const items = /** @type {HTMLElement[]} */ ([...list.querySelectorAll('[role^=menuitem], .label, .more button')]);
  const current = root.activeElement?.closest('.row')?.firstChild ?? root.activeElement;
  const at = items.findIndex((item) => item === current);
  // A menu goes round, and is entered from either end.
  const next = list.role === 'menu' ? items.at((at < 0 && step < 0 ? -1 : at + step) % items.length) : items[at + step];
  next?.focus();
}

/**
 * The browser would scroll only what has the focus, and at first nothing has.
 * @param {App} app
 * @param {number} windows
 */
function page({graph: {element, height}}, windows) {
  element.scrollTop = Math.max(0, Math.min(element.scrollHeight, element.scrollTop + windows * height));
}

/**
 * Each press takes back one thing: a dialog, the search being typed, the zoom, the focus, the search,
 * the range.
 * @param {App} app
 * @param {boolean} typing
 */
function escape(app, typing) {
  const {state: {zoom, focus, search}, chart} = app.scene;
  if (app.popups.close()) return;
  const hadSelection = !!app.scene.selection;
  if (!typing) app.select(null);
  if (typing) app.update({search: '', searchAs: ''});
  else if (zoom.length && !chart) app.update({zoom: []});
  else if (focus) app.leaveFocus();
  else if (search) app.update({search: '', searchAs: ''});
  else if (!hadSelection) app.update(NO_RANGES);
  app.graph.element.focus();
}

/**
 * What a key does, or nothing if it is the browser's.
 * @param {App} app
 * @param {KeyboardEvent} event
 * @returns {(() => void) | undefined | false}
 */
function actionFor(app, {key, ctrlKey, metaKey, altKey, shiftKey}) {
  const active = app.root.activeElement;
  const typing = active === app.toolbar.input;
  const control = (ctrlKey || metaKey) && !altKey && key.toLowerCase();
  const search = () => app.toolbar.focusSearch();
  const step = () => stepToHit(app, shiftKey ? -1 : 1);
  if (key === 'Escape') return () => escape(app, typing);
  if (key === 'F3' || control === 'g') return app.scene.hits ? step : search;
  if (control === 'f' && !shiftKey) return search;
  if (control === 'z' && !typing) return () => app.undo();
  if (typing && key === 'Enter') return step;
  if (control === 'i' && !shiftKey) key = 'Ctrl-I';
  else if (control || altKey || typing) return;
  if (key === '/') return search;
  const windows = PAGING[key];
  if (windows) return !app.popups.isOpen && !active?.closest('.list') && (() => page(app, windows));
  if (key.startsWith('Arrow')) return !app.popups.isOpen && (() => walk(app, key));
  if (key === 'Enter') return active?.localName !== 'button' && (() => ZOOM_COMMAND.run(app));
  const found = ALL_COMMANDS.find((command) => command.key === key && isAvailable(app, command));
  return found && (() => found.run(app));
}

/**
 * @param {App} app
 * @param {GlobalEventHandlers} target The window, or inside someone else's page only the graph.
 */
export function listenToKeys(app, target) {
  target.addEventListener('keydown', (event) => {
    const list = app.root.activeElement?.closest('.menu, .list');
    if (list && /^Arrow(Up|Down)$/.test(event.key)) {
      event.preventDefault();
      return moveInList(app, list, event.key);
    }
    const action = !event.defaultPrevented && !event.isComposing && actionFor(app, event);
    if (!action) return;
    event.preventDefault();
    if (event.key !== 'Escape') app.popups.close();
    action();
  });
}
