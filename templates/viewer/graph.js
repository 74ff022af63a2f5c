// The graph's area: which rows stand where, scrolling, and what is under the pointer.
import {cssColor} from './color.js';
import {div, element, pointIn, setPixels} from './dom.js';
import {boxOf, hitBoxes, layOut} from './layout.js';
import {Painter} from './paint.js';
import {AXIS_HEIGHT, paintAxis, ticksOf} from './strip.js';

/**
 * @typedef {import('./tree.js').TreeNode} TreeNode
 * @typedef {{zoom: TreeNode, scale: number, up: boolean, rows: import('./layout.js').Box[][]}} Half
 * @typedef {{boxes: import('./layout.js').Box[], y: number}} Row
 */

export const PADDING = 10;
/** The rows in view are placed at once, those up to EAGER_ROWS soon after, and the rest as scrolling nears them. */
const ROW_BATCH = 48;
const EAGER_ROWS = 300;
const BATCH_MILLISECONDS = 80;
/** Between a function's callers and its callees, for their caption. */
export const DIVIDER_HEIGHT = 26;
const RAIL_HEIGHT = 4;
/** A saved picture has at most this many rows on either side of the zoomed frame. */
const SAVED_ROWS = 500;

export class Graph {
  canvas = element('canvas', '');
  #hoverMark = div('mark');
  #selectionMark = div('mark selection');
  divider = div('divider');
  #sheet = div('sheet', this.canvas, this.divider, this.#hoverMark, this.#selectionMark);
  element = div('graph', this.#sheet);
  /** @type {Half[]} */
  halves = [];
  #rowLimit = 0;
  #batchTimer = 0;
  width = 0;
  height = 0;
  /** Where the roots meet, from the top of the sheet. */
  baseline = 0;
  /** The same, from the top of the window onto the sheet. */
  anchor = 0;

  /** @param {import('./app.js').App} app */
  constructor(app) {
    this.app = app;
    this.scene = app.scene;
    this.rowHeight = app.scene.settings.rowHeight;
    this.painter = new Painter(this.canvas, app.scene);
    // A scroll bar that showed for a moment while the window shrank would shift the rows.
    if (!app.scene.settings.width) this.element.style.overflowX = 'hidden';
    this.element.tabIndex = 0;
    this.element.role = 'application';
    this.element.ariaLabel = 'Flame graph. Press ? for the keys.';
    this.element.onscroll = () => this.#onScroll();
    new ResizeObserver(() => this.#resize()).observe(this.element);
  }

  /** @param {boolean} isSameView Whether only the samples are others, so that the rows should stay where they are. */
  render(isSameView = false) {
    const {halves, scene} = this;
    const old = halves[0];
    const [zoom] = scene.zooms;
    this.element.classList.toggle('diff', scene.isDiff);
    const sameWay = old?.zoom.tree === zoom.tree && old.up === scene.growsUp(zoom.tree);
    if (sameWay && old.zoom === zoom) return this.#resize() || this.paint();
    if (isSameView && old?.up === scene.growsUp(zoom.tree)) {
      const farthest = Math.max(Math.abs(this.anchor), Math.abs(this.anchor - this.height));
      return this.#extend(Math.ceil(farthest / this.rowHeight) + 1 - zoom.depth);
    }
    this.#rowLimit = 0;
    this.place(sameWay && halves.length === scene.zooms.length && !!zoom.parent);
    // Labels are at the left, which a wide graph may have scrolled away from.
    this.element.scrollLeft = 0;
    // A zoom may reveal deeper frames: bring them into view, but not at the cost of the zoomed frame.
    if (zoom.parent) this.#scrollToRows(zoom, this.halves[0].rows.length, zoom.depth - 2);
    this.paint();
  }

  /** Returns whether the size had changed. */
  #resize() {
    const {width, height} = this.measure();
    if (!this.halves.length || (width === this.width && height === this.height)) return false;
    this.anchor += (height - this.height) * this.#rootPlace;
    // A graph that was hidden had no place on the screen to keep.
    this.place(this.height > 0);
    this.paint();
    return true;
  }

  measure() {
    const {clientWidth, clientHeight} = this.element;
    const width = Math.round(this.scene.settings.width || clientWidth) - 2 * PADDING;
    return {width: Math.max(1, width), height: clientHeight};
  }

  /** How far down the window the roots rest: 0 at the top, 1 at the bottom. */
  get #rootPlace() {
    return this.halves.length > 1 ? 0.5 : +this.halves[0].up;
  }

  get #dividerHeight() {
    return this.halves.length > 1 ? DIVIDER_HEIGHT : 0;
  }

  /**
   * Lays the rows out and sizes the sheet for them.
   * @param {boolean} steady Whether rows stay where they are on the screen. If not, the root comes into view.
   */
  place(steady) {
    const {scene} = this;
    const {width, height} = Object.assign(this, this.measure());
    this.#rowLimit = Math.max(this.#rowLimit, Math.ceil(height / this.rowHeight) + 1);
    this.halves = scene.zooms.map((zoom) => {
      const scale = width / scene.widthOf(zoom);
      return {zoom, scale, up: scene.growsUp(zoom.tree), rows: this.layOut(zoom, scale, this.#rowLimit)};
    });
    const [above, below] = [true, false].map((up) => {
      const rows = this.halves.find((half) => half.up === up)?.rows.length ?? 0;
      return rows * this.rowHeight + PADDING + this.#dividerHeight / 2;
    });
    const spare = Math.max(0, height - above - below);
    this.baseline = Math.round(above + spare * this.#rootPlace);
    setPixels(this.#sheet, {width, height: above + below + spare});
    setPixels(this.canvas, {width, height});
    setPixels(this.divider, {top: this.baseline - DIVIDER_HEIGHT / 2, height: DIVIDER_HEIGHT});
    this.divider.hidden = !this.#dividerHeight;
    this.divider.textContent = this.halves[0].up ? '↑ Callees  ·  Callers ↓' : '↑ Callers  ·  Callees ↓';
    if (!steady) this.anchor = PADDING + (height - 2 * PADDING) * this.#rootPlace;
    this.element.scrollTop = this.baseline - this.anchor;
    clearTimeout(this.#batchTimer);
    if (this.#rowLimit < EAGER_ROWS && this.#unfinished.length) {
      this.#batchTimer = window.setTimeout(() => this.#extend(this.#rowLimit + ROW_BATCH), BATCH_MILLISECONDS);
    }
  }

  /**
   * @param {TreeNode} zoom
   * @param {number} scale
   * @param {number} rowLimit
   */
  layOut(zoom, scale, rowLimit) {
    return this.scene.chart?.layOut(this.width, rowLimit) ?? layOut(zoom, scale, rowLimit);
  }

  /** The halves that have more rows than have been placed. */
  get #unfinished() {
    return this.halves.filter(({zoom, rows}) => rows.length > zoom.depth + this.#rowLimit);
  }

  /**
   * The top of a row, on the sheet.
   * @param {boolean} up
   * @param {number} depth
   */
  #rowTop(up, depth) {
    const distance = this.#dividerHeight / 2 + depth * this.rowHeight;
    return this.baseline + (up ? -distance - this.rowHeight : distance);
  }

  /**
   * Scrolls no further than it takes to see each row in turn, so the last is sure to be in view.
   * @param {TreeNode} node Any node of their tree.
   * @param {number[]} depths
   */
  #scrollToRows(node, ...depths) {
    for (const depth of depths) {
      const top = this.#rowTop(this.scene.growsUp(node.tree), depth);
      const least = top + this.rowHeight + PADDING - this.height;
      this.element.scrollTop = Math.min(top - PADDING, Math.max(least, this.element.scrollTop));
    }
  }

  /** @param {TreeNode} node */
  scrollTo(node) {
    const depth = node.depth - this.scene.zooms[0].depth;
    if (depth >= this.#rowLimit) this.#extend(depth + ROW_BATCH);
    this.#scrollToRows(node, node.depth);
    const box = this.findBox(node);
    if (!box) return;
    const {clientWidth, scrollLeft} = this.element;
    this.element.scrollLeft = Math.min(box.x, Math.max(box.x + box.width + 2 * PADDING - clientWidth, scrollLeft));
  }

  /**
   * @param {Half[]} halves
   * @returns {Row[]} With their places on the sheet.
   */
  #rowsOf(halves, first = 0) {
    return halves.flatMap(({up, rows}) =>
      rows.slice(first).flatMap((boxes, index) => (boxes.length ? {boxes, y: this.#rowTop(up, first + index)} : [])));
  }

  /** The rows that are at least partly in view, with their places in the window; and whether there are no others. */
  rowsInView() {
    const {scrollTop} = this.element;
    const placed = this.#rowsOf(this.halves);
    const rows = placed
      .filter(({y}) => y > scrollTop - this.rowHeight && y < scrollTop + this.height)
      .map(({boxes, y}) => ({boxes, y: y - scrollTop}));
    return {rows, isWhole: rows.length === placed.length};
  }

  /** The same for a window of any height. */
  allRows() {
    const {depth} = this.scene.zooms[0];
    const halves = this.halves.map((half) => ({...half, rows: this.layOut(half.zoom, half.scale, SAVED_ROWS)}));
    const isWhole = depth <= SAVED_ROWS && halves.every(({rows}) => rows.length <= depth + SAVED_ROWS);
    return {rows: this.#rowsOf(halves, Math.max(0, depth - SAVED_ROWS)), isWhole};
  }

  /** @param {number} rowLimit */
  #extend(rowLimit) {
    // The window may have changed before the observer has said so, and placing would hide that from it.
    this.#resize();
    this.#rowLimit = rowLimit;
    this.anchor = this.baseline - this.element.scrollTop;
    this.place(true);
    this.paint();
  }

  #onScroll() {
    if (this.anchor === this.baseline - this.element.scrollTop) return;
    this.app.hover(null);
    const needsMore = this.#unfinished.some(({up, rows}) =>
      Math.abs(this.#rowTop(up, rows.length) - this.element.scrollTop) < 2 * this.height);
    if (needsMore) this.#extend(2 * this.#rowLimit);
    else this.paint();
  }

  paint() {
    const {app, height} = this;
    const {scrollTop} = this.element;
    const lit = app.lit ?? this.scene.hits;
    this.anchor = this.baseline - scrollTop;
    this.painter.paint(this.rowsInView().rows, app.theme, lit, this.width, height);
    if (this.scene.chart) this.#paintClock(this.scene.chart.range);
    else if (lit) for (const half of this.halves) this.#paintRail(half, lit);
    this.renderMarks();
  }

  /**
   * A chart's axis stays at the top, and its ticks go on behind the calls.
   * @param {import('./clock.js').Range} range
   */
  #paintClock(range) {
    const {width, painter: {context}, app: {theme}, scene: {chosen: {clock}}} = this;
    const ticks = clock ? ticksOf(clock, range, width) : [];
    context.globalCompositeOperation = 'destination-over';
    context.fillStyle = cssColor(theme.faded);
    for (const {x} of ticks) context.fillRect(x, 0, 1, this.height);
    context.globalCompositeOperation = 'source-over';
    context.clearRect(0, 0, width, AXIS_HEIGHT + 6);
    paintAxis(context, ticks, {top: 5, width}, theme);
  }

  /**
   * Marks, along the edge, each column that holds a hit.
   * @param {Half} half
   * @param {Uint8Array} lit
   */
  #paintRail({rows, zoom, up}, lit) {
    const {context} = this.painter;
    const columns = this.scene.cached(`rail${up}`, [rows, lit], () => {
      const marked = new Uint8Array(this.width);
      for (const {x, width} of hitBoxes(rows, zoom, lit, this.scene.matcher(zoom.tree, lit))) {
        const left = Math.min(Math.round(x), this.width - 1);
        marked.fill(1, left, Math.max(left + 1, Math.round(x + width)));
      }
      return marked;
    });
    const y = up === (this.halves.length > 1) ? 2 : this.height - RAIL_HEIGHT - 2;
    context.clearRect(0, y - 2, this.width, RAIL_HEIGHT + 4);
    context.fillStyle = cssColor(this.app.theme.highlight);
    columns.forEach((marked, x) => marked && context.fillRect(x, y, 1, RAIL_HEIGHT));
  }

  /** @param {TreeNode | null} node */
  halfOf(node) {
    return this.scene.chart ? this.halves[0] : this.halves.find(({zoom}) => zoom.tree === node?.tree);
  }

  /** @param {TreeNode | null} node */
  findBox(node) {
    if (this.scene.chart) return node && this.scene.chart.boxOf(node);
    const half = this.halfOf(node);
    return half && node?.weight ? boxOf(node, half.zoom, half.scale) : null;
  }

  renderMarks() {
    this.#renderMark(this.#hoverMark, this.app.hovered);
    this.#renderMark(this.#selectionMark, this.app.selected);
  }

  /**
   * @param {HTMLElement} mark
   * @param {TreeNode | null} node
   */
  #renderMark(mark, node) {
    const box = this.findBox(node);
    mark.hidden = !box;
    if (!box) return;
    const top = this.#rowTop(this.scene.growsUp(box.node.tree), box.node.depth);
    setPixels(mark, {left: Math.round(box.x), top, width: Math.max(1, box.width - 1), height: this.rowHeight - 1});
  }

  /** @param {MouseEvent} event */
  nodeAt(event) {
    const point = pointIn(this.#sheet, event);
    const x = Math.floor(point.x);
    const y = Math.floor(point.y) + 0.5 - this.baseline;
    const depth = Math.floor((Math.abs(y) - this.#dividerHeight / 2) / this.rowHeight);
    const row = this.halves.find(({up}) => up === y < 0)?.rows[depth];
    return row?.find((box) => Math.round(box.x) <= x && x < Math.round(box.x + box.width))?.node ?? null;
  }
}
