// Everything the user can ask for. The buttons, the menu, the keys and the help all come from these tables.
import {stepToHit} from './matches.js';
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
  return command(label, key, hint, run, (app) => app.subject.name);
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
  icicle: toggle('Icicle', 'i', 'Put the root at the top', 'icicle'),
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

export const ALL_COMMANDS = [...FRAME_COMMANDS, ...Object.values(COMMANDS), ...SAVE_COMMANDS];

/**
 * @param {App} app
 * @param {Command} command
 */
export function isAvailable(app, {available}) {
  return !available || !!available(app);
}
