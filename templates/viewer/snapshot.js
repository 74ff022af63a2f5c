// Draws the view as a plain SVG picture, for paper and for saving.
import {captionsOf, describeRanges, legendOf, titleOf} from './captions.js';
import {BAR_COLORS, changeBar, cssColor, isDark, parseColor} from './color.js';
import {frameFigures} from './details.js';
import {svgElement} from './dom.js';
import {DIVIDER_HEIGHT, PADDING} from './graph.js';
import {BAR_HEIGHT, LABEL_INSET, boxColors, boxLabel, labelBaseline, paintedSpan} from './paint.js';

/**
 * @typedef {import('./app.js').App} App
 * @typedef {import('./scene.js').Scene} Scene
 * @typedef {import('./graph.js').Row} Row
 */

const PAPER = {faded: 0xf1eee9, highlight: 0x8b2fd6, dark: false};
const MUTED = '#5c554b';
/** Behind a differential, whose unchanged frames are white. */
const DIFF_BACKGROUND = '#e9e7e3';
const LINE_HEIGHT = 18;
/** Generous, since the picture may be shown in another font. */
const CHARACTER_WIDTH = 7;
const SWATCH_WIDTH = 14;

/**
 * @param {string} content
 * @param {number} x
 * @param {number} y
 * @param {Record<string, string | number>} style
 */
function text(content, x, y, style = {}) {
  return svgElement('text', {x, y, ...style}, content);
}

/**
 * Breaks a line at spaces, or in a word that is too long by itself.
 * @param {string} line
 * @param {number} width
 */
function wrap(line, width) {
  const columns = Math.max(1, Math.floor(width / CHARACTER_WIDTH));
  return line.match(new RegExp(`\\S.{0,${columns - 1}}(?= |$)|\\S{${columns}}`, 'gu')) ?? [];
}

/**
 * What a reader who cannot see the toolbar must know of the view.
 * @param {App} app
 */
function describeView({scene, toolbar}) {
  const {state, settings, zooms, found} = scene;
  /** @param {Iterable<Element | false>} parts */
  const joined = (parts) => [...parts].filter((part) => !!part).map((part) => part.textContent.trim()).join(' · ');
  const modes = [
    state.reverse && !state.focus && 'Reversed',
    describeRanges(scene),
    state.fold && 'Recursion folded',
    state.own && 'Libraries hidden',
    state.before && 'Widths before the change',
    joined(toolbar.chips.querySelectorAll('span')),
  ];
  return [
    settings.subtitle,
    ...captionsOf(scene),
    modes.filter(Boolean).join(' · '),
    `${zooms[0].parent ? 'Zoomed to ' : ''}${scene.label(zooms[0].name)}: ${joined(frameFigures(scene, zooms[0]))}`,
    found ? `Search for ${state.search.trim()}: ${joined(toolbar.matches.children)}` : '',
  ];
}

class Snapshot {
  /** Where the next part goes. */
  top = PADDING;
  root = svgElement('svg', {'font-family': 'system-ui, sans-serif', 'font-size': 12},
    svgElement('rect', {width: '100%', height: '100%', fill: '#fff'}));

  /**
   * @param {Scene} scene
   * @param {number} width Of the graph.
   */
  constructor(scene, width) {
    this.scene = scene;
    this.width = width;
  }

  /**
   * @param {string} line
   * @param {Record<string, string | number>} style
   */
  addText(line, style = {fill: MUTED}) {
    for (const part of wrap(line, this.width)) {
      this.top += LINE_HEIGHT;
      this.root.append(text(part, PADDING, this.top - 5, style));
    }
  }

  addLegend() {
    let x = Infinity;
    for (const [label, fill] of legendOf(this.scene)) {
      const width = SWATCH_WIDTH + (label.length + 2) * CHARACTER_WIDTH;
      if (x + width > this.width) [x, this.top] = [PADDING, this.top + LINE_HEIGHT];
      const height = BAR_COLORS.includes(parseColor(fill)) ? BAR_HEIGHT : 10;
      this.root.append(svgElement('rect', {x, y: this.top - 4 - height, width: 10, height, fill}),
        text(label, x + SWATCH_WIDTH, this.top - 5, {fill: MUTED}));
      x += width;
    }
  }

  /**
   * Boxes of one colour share a path, since most are a pixel wide.
   * @param {Row[]} rows
   * @param {string} divider The caption between a function's callers and callees.
   */
  addRows(rows, divider) {
    const {scene, width} = this;
    const {rowHeight, fontFamily, fontSize} = scene.settings;
    const ys = rows.map(({y}) => y).sort((a, b) => a - b);
    const [first, height] = ys.length ? [ys[0], ys[ys.length - 1] + rowHeight - ys[0]] : [0, 0];
    const group = svgElement('g', {transform: `translate(${PADDING} ${this.top + PADDING - first})`});
    const labels = svgElement('g', {'font-family': fontFamily, 'font-size': fontSize});
    /** @type {Map<number, string>} */
    const paths = new Map();
    for (const row of rows) this.#addRow(row, paths, labels);
    if (scene.isDiff) group.append(svgElement('rect', {y: first, width, height, fill: DIFF_BACKGROUND}));
    for (const [color, d] of paths) group.append(svgElement('path', {d, fill: cssColor(color)}));
    const belowDivider = ys.find((y, index) => y - ys[index - 1] > rowHeight);
    if (belowDivider !== undefined) {
      group.append(text(divider, width / 2, belowDivider - DIVIDER_HEIGHT / 2 + 4, {'text-anchor': 'middle'}));
    }
    group.append(labels);
    this.root.append(group);
    this.top += height + 2 * PADDING;
  }

  /**
   * @param {Row} row
   * @param {Map<number, string>} paths The outline of all boxes of each colour.
   * @param {SVGElement} labels What goes over the boxes.
   */
  #addRow({boxes, y}, paths, labels) {
    const {scene} = this;
    const height = scene.settings.rowHeight - 1;
    const colorOf = boxColors(scene, PAPER, scene.hits, boxes);
    for (const box of boxes) {
      const color = colorOf(box);
      const [left, right] = paintedSpan(box);
      paths.set(color, `${paths.get(color) ?? ''}M${left} ${y}H${right}v${height}H${left}z`);
      const [share, barColor] = scene.isDiff ? changeBar(scene.totalOf(box.node)) : [0, 0];
      const width = Math.round(share * (right - left));
      if (width && right - left > BAR_HEIGHT) {
        const bar = {x: left, y: y + height - BAR_HEIGHT, width, height: BAR_HEIGHT, fill: cssColor(barColor)};
        labels.append(svgElement('rect', bar));
      }
      const label = boxLabel(scene, box);
      const fill = isDark(color) ? '#fff' : '#000';
      if (label) labels.append(text(label, left + LABEL_INSET, labelBaseline(scene, y), {fill}));
    }
  }

  /**
   * The rows that are in view in the side panel, as a table under the graph.
   * @param {import('./panel.js').Panel} panel
   */
  addPanel(panel) {
    this.addText(panel.caption.textContent, {'font-weight': 600});
    const cellWidth = panel.cellWidth + CHARACTER_WIDTH;
    const right = PADDING + Math.min(this.width, panel.element.clientWidth);
    for (const row of [panel.heading, ...panel.rowsInView()]) {
      const label = /** @type {HTMLElement} */ (row.firstChild);
      const y = (this.top += LINE_HEIGHT) - 5;
      this.root.append(text(label.textContent, PADDING + (parseFloat(label.style.marginLeft) || 0), y));
      row.querySelectorAll('.cell').forEach((cell, index) => {
        const parts = [...cell.childNodes].slice(panel.isTight ? -1 : 0).map((part) => part.textContent);
        this.root.append(text(parts.join(' · '), right - (1 - index) * cellWidth, y, {'text-anchor': 'end'}));
      });
    }
    this.top += PADDING;
  }
}

/**
 * @param {App} app
 * @param {{rows: Row[], isWhole: boolean}} part The rows to draw, and whether they are all that the zoom has.
 */
export function drawSnapshot(app, {rows, isWhole}) {
  const {scene, graph, panel} = app;
  const snapshot = new Snapshot(scene, graph.width);
  snapshot.addText(titleOf(scene), {'font-size': 15, 'font-weight': 600});
  for (const line of describeView(app)) snapshot.addText(line);
  if (!isWhole) snapshot.addText('The stacks go on beyond the rows shown.');
  snapshot.addLegend();
  snapshot.addRows(rows, graph.divider.textContent);
  if (!panel.element.hidden) snapshot.addPanel(panel);
  const [width, height] = [graph.width + 2 * PADDING, snapshot.top];
  for (const [name, value] of Object.entries({width, height, viewBox: `0 0 ${width} ${height}`})) {
    snapshot.root.setAttribute(name, String(value));
  }
  return {picture: snapshot.root, width, height};
}
