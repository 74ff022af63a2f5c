// Everything the user can ask for. The buttons, the menu, the keys and the help all come from these tables.
import {Lane} from './calls.js';
import {stepToHit} from './matches.js';
import {capitalized, measureName, showGranularities, showMetrics} from './menus.js';
import {firstBaseline, nextRange, setRange, stretch} from './ranges.js';
import {saveFolded, savePng, saveSvg} from './save.js';

/**
 * @typedef {import('./app.js').App} App
 * @typedef {import('./tree.js').TreeNode} TreeNode
 * @typedef {import('./state.js').State} State
 *
 * @typedef {object} Command
 * @property {string} label
 * @property {string} key
 * @property {string} hint
 * @property {(app: App) => void} run
 * @property {(app: App) => string} [labelNow] For a button whose label follows the view.
 * @property {(app: App) => unknown} [pressed]
 * @property {(app: App) => unknown} [available]
 */

/**
 * @param {string} label
 * @param {string} key
 * @param {string} hint
 * @param {Command['run']} run
 * @param {Command['available']} [available]
 * @returns {Command}
 */
function command(label, key, hint, run, available) {
  return {label, key, hint, run, available};
}

/**
 * A command that turns one member of the state on and off.
 * @param {string} label
 * @param {string} key
 * @param {string} hint
 * @param {keyof State} member
 * @param {string | boolean} on
 * @returns {Command}
 */
function toggle(label, key, hint, member, on = true) {
  /** @param {App} app */
  const pressed = (app) => app.scene.state[member] === on;
  const off = on === true ? false : '';
  return {label, key, hint, pressed, run: (app) => app.update({[member]: pressed(app) ? off : on})};
}

/**
 * @param {string} order
 * @param {string} key
 * @returns {Command}
 */
function ordering(order, key) {
  return {
    ...command(`By ${order}`, key, `Order by ${order}`, (app) => app.update({order})),
    pressed: (app) => app.scene.order === order,
    available: (app) => order !== 'time' || app.scene.hasTime,
  };
}

/**
 * A command for the function that the details describe.
 * @param {string} label
 * @param {string} key
 * @param {string} hint
 * @param {(app: App, node: TreeNode, name: string) => void} act
 */
function onFrame(label, key, hint, act) {
  /** @param {App} app */
  const run = (app) => act(app, app.subject, app.scene.profile.names[app.subject.name]);
  return command(label, key, hint, run, (app) => app.subject.name && !(app.subject instanceof Lane));
}

/**
 * @param {string} label
 * @param {string} key
 * @param {string} hint
 * @param {'hide' | 'keep' | 'drop'} list
 */
function filtering(label, key, hint, list) {
  return onFrame(label, key, hint, (app, node, name) => app.update({[list]: [...app.scene.state[list], name]}));
}

/**
 * The outermost caller first, a frame a line.
 * @param {App} app
 * @param {TreeNode} node
 */
function stackText({scene}, {path, tree}) {
  const names = path.filter(({name}) => name).map(({name}) => scene.label(name));
  return (tree.shape.reversed ? names.reverse() : names).join('\n');
}

/** @param {App} app */
function isReversed({scene}) {
  return scene.state.reverse && !scene.state.focus;
}

/** @param {App} app */
function copyLink({popups, history, scene}) {
  popups.copy(history.linkTo(scene.state));
}

/** @param {App} app */
function switchTheme(app) {
  const dark = !app.theme.dark;
  app.update({theme: dark === app.prefersDark ? '' : dark ? 'dark' : 'light'});
}

/** @param {App} app */
function switchSearch(app) {
  app.update({searchAs: app.scene.found?.takenAs === 'text' ? 'pattern' : 'text'});
}

/** @param {App} app */
function isTimed({scene}) {
  return scene.chosen.isTimed;
}

/**
 * A command that sets the range from the one in force. Several in a row are one step for Undo.
 * @param {string} key
 * @param {string} hint
 * @param {(chosen: import('./selection.js').Selection) => import('./clock.js').Range} move
 */
function moving(key, hint, move) {
  /** @param {App} app */
  const run = (app) => app.update(setRange(app.scene.chosen, 'range', move(app.scene.chosen)), 'range');
  return command('', key, hint, run, isTimed);
}

/** @param {App} app */
function switchComparing(app) {
  const {chosen} = app.scene;
  app.update(setRange(chosen, 'baseline', chosen.baseline ? null : firstBaseline(chosen)));
}

/**
 * Whether there is a range, and the timeline shows more than twice as much.
 * @param {App} app
 */
function canZoomIn({scene: {chosen: {range, shownRange, window}}}) {
  return !!range && window.to - window.from > 2 * (shownRange.to - shownRange.from);
}

/** @param {App} app */
function zoomTimeline(app) {
  const {chosen} = app.scene;
  app.update(setRange(chosen, 'window', canZoomIn(app) ? stretch(chosen, chosen.shownRange, 1.25) : null));
}

const RANGE_COMMANDS = [
  moving('[', 'Move the range earlier', (chosen) => nextRange(chosen, -1)),
  moving(']', 'Move the range later', (chosen) => nextRange(chosen, 1)),
  moving('+', 'Halve the range', (chosen) => stretch(chosen, chosen.shownRange, 0.5)),
  moving('-', 'Double the range', (chosen) => stretch(chosen, chosen.shownRange, 2)),
];

export const ZOOM_COMMAND = command('Zoom', 'Enter', 'Zoom to the frame', (app) => app.zoomTo(app.subject));

export const SAVE_COMMANDS = [
  command('Save as PNG', 'P', 'Save the view as a PNG picture', savePng),
  command('Save as SVG', 'S', 'Save the view as an SVG picture', saveSvg),
  command('Save as folded text', 'F', 'Save the stacks of the view as folded text', saveFolded),
];

export const FRAME_COMMANDS = [
  onFrame('Callers & callees', 'c', 'Merge all its callers and callees', (app, node) => app.focusOn(node.name)),
  filtering('Hide', 'h', 'Hide the function and keep its weight', 'hide'),
  filtering('Keep only', 'k', 'Keep only the stacks through it', 'keep'),
  filtering('Drop', 'd', 'Drop the stacks through it', 'drop'),
  onFrame('Copy name', 'y', 'Copy its name', (app, node) => app.popups.copy(app.scene.label(node.name))),
  onFrame('Copy stack', 's', 'Copy its stack', (app, node) => app.popups.copy(stackText(app, node))),
];

export const COMMANDS = {
  reverse: {
    ...command('Reverse', 'r', 'Make the leaves the roots', (app) =>
      app.update({reverse: !isReversed(app), zoom: [], focus: ''})),
    pressed: isReversed,
  },
  icicle: {
    ...toggle('Icicle', 'i', 'Put the root at the top', 'icicle'),
    available: (/** @type {App} */ app) => !app.scene.chart,
  },
  fold: toggle('Fold recursion', 'x', 'Merge a function with its calls to itself', 'fold'),
  byTime: ordering('time', 'm'),
  byWidth: ordering('width', 'w'),
  byName: ordering('name', 'a'),
  before: {
    ...toggle('Before widths', 'b', 'Size boxes by the profile before the change', 'before'),
    available: (/** @type {App} */ app) => app.scene.isDiff,
  },
  functions: toggle('Functions', 'f', 'List the hot functions', 'panel', 'functions'),
  callTree: toggle('Call tree', 't', 'Show the call tree', 'panel', 'tree'),
  labels: {
    ...toggle('Threads', 'p', 'List the threads and other labels', 'panel', 'labels'),
    labelNow: (/** @type {App} */ app) => (app.scene.chosen.keys.includes('thread') ? 'Threads' : 'Labels'),
    available: (/** @type {App} */ app) => app.scene.chosen.keys.length,
  },
  metric: {
    ...command('Metric', 'e', 'Choose the metric', showMetrics, (app) => app.scene.chosen.measures.length > 1),
    labelNow: (/** @type {App} */ app) => measureName(app.scene.chosen.measure),
  },
  own: {
    ...toggle('My code', 'o', 'Hide libraries, so that their cost falls on your own callers', 'own'),
    available: (/** @type {App} */ app) => app.scene.chosen.hasLibraries,
  },
  granularity: {
    ...command('Frames', 'j', 'Choose what a frame stands for', showGranularities),
    available: (/** @type {App} */ app) => app.scene.profile.hasPlaces,
    labelNow: (/** @type {App} */ app) => capitalized(app.scene.state.granularity),
  },
  heat: {...toggle('Heat map', 'H', 'Show the heat map', 'heat'), available: isTimed},
  compare: {
    ...command('Compare', 'v', 'Compare the range with another; Shift-drag chooses which', switchComparing),
    pressed: (/** @type {App} */ app) => !!app.scene.chosen.baseline,
    available: (/** @type {App} */ app) => app.scene.chosen.range ?? app.scene.chosen.baseline,
  },
  zoomTime: {
    ...command('Zoom in', 'z', 'Zoom the timeline to the range, or out again', zoomTimeline),
    labelNow: (/** @type {App} */ app) => (canZoomIn(app) ? 'Zoom in' : 'Zoom out'),
    available: (/** @type {App} */ app) => canZoomIn(app) || app.scene.chosen.zoomed,
  },
  matchCase: toggle('Aa', 'Ctrl-I', 'Match case', 'matchCase'),
  searchAs: command('as text', '.', 'Take the search as text or as a pattern', switchSearch, (app) => app.scene.found),
  previous: command('‹', 'N', 'Previous match', (app) => stepToHit(app, -1), (app) => app.scene.hits),
  next: command('›', 'n', 'Next match', (app) => stepToHit(app, 1), (app) => app.scene.hits),
  undo: command('Undo', 'u', 'Undo', (app) => app.undo(), (app) => app.history.earlier.length),
  reset: command('Reset', '0', 'Back to the first view', (app) => app.reset(), (app) => app.isChanged),
  link: command('Copy link', 'l', 'Copy a link to this view', copyLink, (app) => app.history.usesUrl),
  save: command('Save', 'V', 'Save the view', (app) => app.popups.showSaveMenu()),
  theme: command('◐', 'g', 'Light or dark', switchTheme),
  help: command('?', '?', 'List the keys', (app) => app.popups.showHelp()),
};

export const ALL_COMMANDS = [...FRAME_COMMANDS, ...Object.values(COMMANDS), ...RANGE_COMMANDS, ...SAVE_COMMANDS];

/**
 * @param {App} app
 * @param {Command} command
 */
export function isAvailable(app, {available}) {
  return !available || !!available(app);
}
