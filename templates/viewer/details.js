// The figures of the frame under the pointer, or else of the selected one.
import {Call, Lane} from './calls.js';
import {formatDuration} from './clock.js';
import {cssColor} from './color.js';
import {FRAME_COMMANDS} from './commands.js';
import {button, div, element, fill, span, swatch} from './dom.js';
import {formatShare, signOf} from './format.js';
import {fitLabel} from './label.js';
import {isNoise} from './noise.js';
import {linkOf} from './pointer.js';
import {commandButton} from './toolbar.js';

/**
 * @typedef {import('./scene.js').Scene} Scene
 * @typedef {import('./tree.js').TreeNode} TreeNode
 */

const KIND_NAMES = ['', 'native', 'C++', 'Java', 'JIT', 'inlined', 'kernel', 'waker'];
const HOTTEST_COLUMNS = 36;
const LINES_NAMED = 3;

/**
 * @param {string} label
 * @param {string} value
 */
function figure(label, value, remark = '') {
  return span('figure', `${label} `, element('b', '', value), remark && ` ${remark}`);
}

/**
 * @param {Scene} scene
 * @param {string} label
 * @param {number[]} weights One for each column, and the margin where noise is known.
 */
function weightFigure(scene, label, weights) {
  const [after, before, margin] = weights;
  const {format} = scene;
  if (!scene.isDiff) {
    const {period} = scene.chosen.measure;
    const aside = period ? after && formatDuration(after * period) : format.human(after) && format.exact(after);
    const exact = aside ? `(${aside}) ` : '';
    return figure(label, format.withUnit(after), `${exact}${formatShare(after, scene.whole())} of all`);
  }
  const change = after - before;
  const ratio = !before ? 'new' : !after ? 'removed' : signOf(change) + formatShare(Math.abs(change), before);
  const interval = margin ? ` ${format.margin(weights)}` : '';
  let remark = change ? `${format.change(after, before)}${interval} (${ratio})` : 'no change';
  if (change && isNoise(weights)) remark = `~ within noise of${interval}`;
  return figure(label, `${format.short(before)} → ${format.withUnit(after)}`, remark);
}

/**
 * @param {Scene} scene
 * @param {Call} call
 */
function callFigures({chosen: {clock}}, {start, end}) {
  const length = end - start;
  return [figure('Start', clock?.format(start, length / 100) ?? ''), figure('Duration', formatDuration(length))];
}

/**
 * The frame's total and self weight, and its shares.
 * @param {Scene} scene
 * @param {TreeNode} node
 */
export function frameFigures(scene, node) {
  if (node instanceof Lane) return [figure('', scene.format.withUnit(node.total), 'in the whole recording')];
  // A call may reach beyond the range, so it has no share of that.
  if (node instanceof Call) return [...callFigures(scene, node), figure('Total', scene.format.withUnit(node.total))];
  const zoom = scene.zooms.find(({tree}) => tree === node.tree);
  const inZoom = zoom?.name && node !== zoom && node.path[zoom.depth] === zoom;
  // The function between its callers and callees has more self weight than its box leaves uncovered.
  const isFocus = node.name > 0 && !node.parent;
  const nested = isFocus && !scene.isDiff ? scene.selfOf(node)[0] - scene.trees[0].root.own : 0;
  return [
    weightFigure(scene, 'Total', scene.totalOf(node)),
    scene.isDiff && figure('', formatShare(node.weight, scene.whole()), 'of all'),
    !!inZoom && figure('', formatShare(node.weight, zoom.weight), 'of the zoom'),
    node.name > 0 && weightFigure(scene, 'Self', scene.selfOf(node)),
    nested > 0 && figure('', scene.format.withUnit(nested), 'of that in recursive calls'),
  ];
}

/**
 * A function's cost over all its boxes, which no one box shows.
 * @param {Scene} scene
 * @param {number} name
 */
function functionFigure(scene, name) {
  const [total, self] = /** @type {const} */ (['total', 'self']).map((key) =>
    scene.tallies().map((tally, column) => formatShare(tally[key][name], scene.whole(column))).reverse().join(' → '));
  return figure(scene.within ? 'Its calls here' : 'All its calls', total, `total, ${self} self`);
}

/**
 * Where a function spent its own time.
 * @param {Scene} scene
 * @param {number} name
 */
function linesFigure(scene, name) {
  const lines = scene.profile.hasOrigins && !scene.isDiff ? scene.activity.hottestLines(name) : [];
  const named = lines.slice(0, LINES_NAMED).map(([line, weight]) => `${line} (${formatShare(weight, scene.whole())})`);
  return lines.length > 0 && figure(lines.length > 1 ? 'Hottest lines' : 'Line', named.join(', '));
}

/**
 * A function's kind, file and module, as far as they are known.
 * @param {Scene} scene
 * @param {number} name
 */
function describeFunction({profile, state}, name) {
  const isCode = state.granularity === 'function' || state.granularity === 'line';
  const {file, module, firstLine} = profile.originOf(isCode ? profile.lookOf(name) : 0);
  const place = file && firstLine ? `${file}:${firstLine}` : file;
  return [KIND_NAMES[profile.kindOf(name)], place, module].filter(Boolean).join(' · ');
}

/**
 * @param {Scene} scene
 * @param {TreeNode} node
 */
export function frameName(scene, node) {
  const remark = scene.profile.attributes[node.name]?.title ?? describeFunction(scene, node.name);
  const {nameType} = scene.settings;
  return div('name', swatch(cssColor(scene.fill(node))), nameType && span('muted', `${nameType} `),
    element('b', '', scene.label(node.name)), !!remark && span('muted', `  ${remark}`));
}

/**
 * The function with the most self weight, or the largest change in it that is beyond noise.
 * @param {import('./app.js').App} app
 */
function hottestFunction(app) {
  const {scene} = app;
  const [after, before] = scene.tallies();
  const margins = scene.margins();
  const sizes = after.self.map((weight, name) => {
    const size = name && Math.abs(weight - (before?.self[name] ?? 0));
    return size > (margins?.self[name] ?? 0) ? size : 0;
  });
  const name = sizes.reduce((best, size, index) => (size > sizes[best] ? index : best), 0);
  if (!name) return false;
  const text = fitLabel(scene.label(name), HOTTEST_COLUMNS);
  const link = button(text, 'Show its callers and callees', () => app.focusOn(name), 'link');
  app.lightOnHover(link, name);
  const self = after.self[name];
  const amount = before ? scene.format.change(self, before.self[name]) : formatShare(self, scene.whole());
  return span('figure', before ? 'Biggest mover ' : 'Hottest ', link, ` ${amount} self`);
}

/**
 * @param {Scene} scene
 * @param {TreeNode} node
 */
function hintFor(scene, node) {
  if (!node.tree.root.weight) return 'No stacks are left to draw';
  if (node instanceof Lane) return 'Click to see this thread alone, with all its rows';
  if (scene.chart) return 'Click a call or Ctrl-scroll to zoom, Esc to go back';
  if (matchMedia('(pointer: coarse)').matches) return 'Tap a frame to zoom, hold it for more';
  const click = linkOf(scene.profile, node.name) ? 'Click to follow the link, Ctrl-click' : 'Click a frame';
  return `${click} to zoom, right-click for more`;
}

export class Details {
  element = element('footer', '');

  /** @param {import('./app.js').App} app */
  constructor(app) {
    this.app = app;
    this.actions = div('plain actions', ...FRAME_COMMANDS.map((command) => commandButton(app, command)));
  }

  render() {
    const {app} = this;
    const {scene, hovered, selected, subject: node} = app;
    const name = frameName(scene, node);
    // A screen reader should follow the keys, but not every move of the mouse.
    this.element.ariaLive = hovered ? 'off' : 'polite';
    const isFunction = node.name > 0 && !(node instanceof Lane);
    /** @type {import('./dom.js').Child[]} */
    const more = isFunction
      ? [functionFigure(scene, node.name), linesFigure(scene, node.name)]
      : [hottestFunction(app)];
    fill(this.element, [
      name,
      node === selected && isFunction ? this.actions : div('hint', hintFor(scene, node)),
      div('figures', ...frameFigures(scene, node), ...more),
    ]);
    if (name.scrollHeight > name.clientHeight) name.classList.add('long');
  }
}
