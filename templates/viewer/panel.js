// The side panel: the hot functions, or the call tree. Both follow the zoom, and show a page at a time.
import {cssColor, nameColor} from './color.js';
import {button, div, element, fill, setPixels, span, swatch} from './dom.js';
import {formatShare, groupDigits, signOf} from './format.js';
import {rankFunctions} from './functions.js';
import {fitLabel} from './label.js';
import {sideOf} from './scene.js';

/** @typedef {import('./tree.js').TreeNode} TreeNode */

const PAGE_ROWS = 100;
const OPEN_DEPTH = 12;
const MAIN_SHARE = 0.8;
const INDENT = 10;
const MAX_INDENTS = 14;
/** In pixels: a character, a cell's share and margins, and a row's swatch and margins. */
const CHARACTER_WIDTH = 7;
const SHARE_WIDTH = 74;
const ROW_MARGINS = 50;
/** The arrow and the zoom button of a row in the call tree. */
const NODE_MARGINS = 30;
const MIN_NAME_WIDTH = 140;

export class Panel {
  caption = div('caption');
  heading = div('row columns');
  list = div('list');
  element = element('aside', '', this.caption, this.heading, this.list);
  /** @type {'self' | 'total'} */
  sortKey = 'self';
  functionLimit = PAGE_ROWS;
  /** @type {Map<TreeNode, number>} How many children each open node lists. */
  open = new Map();
  /** The weight that shares are of. */
  whole = 0;
  nameWidth = 0;

  /** @param {import('./app.js').App} app */
  constructor(app) {
    this.app = app;
    this.scene = app.scene;
  }

  /** The zoomed node. A function's callers and callees leave the list as it was, so that it can be gone through. */
  get scope() {
    const [zoom] = this.scene.zooms;
    return zoom.parent ? zoom : undefined;
  }

  render() {
    const {scene, scope} = this;
    const {panel} = scene.state;
    this.element.hidden = panel !== 'functions' && panel !== 'tree';
    if (this.element.hidden) return;
    const subject = panel === 'tree' ? [scene.zooms[0]] : [scene.frames, scope, scene.hits];
    scene.cached('panel', [panel, ...subject], () => {
      this.startOver();
      this.redraw();
    });
  }

  startOver() {
    this.list.scrollTop = 0;
    this.functionLimit = PAGE_ROWS;
    this.open.clear();
    if (this.scene.state.panel === 'tree') for (const zoom of this.scene.zooms) this.openFrom(zoom);
  }

  /**
   * Opens a node, and goes on for as long as one child has nearly all the weight.
   * @param {TreeNode} node
   */
  openFrom(node) {
    for (let count = 0; count < OPEN_DEPTH; count++) {
      this.open.set(node, PAGE_ROWS);
      const main = node.children.find((child) => child.weight >= node.weight * MAIN_SHARE);
      if (!main) break;
      node = main;
    }
  }

  redraw() {
    const {scene, scope, list} = this;
    const isTree = scene.state.panel === 'tree';
    const {scrollTop} = list;
    const focused = [...list.children].findIndex((row) => row.contains(this.app.root.activeElement));
    this.whole = scope ? scope.total || scope.totalBefore : scene.whole(0);
    this.sizeColumns(isTree);
    this.renderHeadings(isTree);
    fill(list, isTree ? this.treeRows() : this.functionRows());
    list.scrollTop = scrollTop;
    list.children[focused]?.querySelector('button')?.focus();
  }

  /**
   * Where the names would have too little room, the weights give way to them.
   * @param {boolean} isTree
   */
  sizeColumns(isTree) {
    const {format, isDiff} = this.scene;
    const room = this.element.clientWidth - 2 * SHARE_WIDTH - ROW_MARGINS;
    const wanted = CHARACTER_WIDTH * (format.briefLength(this.whole) + 2 * +isDiff);
    const isTight = this.element.classList.toggle('tight', room - 2 * wanted < (isTree ? 2.5 : 1) * MIN_NAME_WIDTH);
    const weightWidth = isTight ? 0 : wanted;
    setPixels(this.element, {'--cell': SHARE_WIDTH + weightWidth});
    this.nameWidth = room - 2 * weightWidth;
  }

  /** @param {boolean} isTree */
  renderHeadings(isTree) {
    const {scene, scope} = this;
    const ranking = scene.hits ? 'Matching functions' : scene.isDiff ? 'Biggest movers' : 'Hot functions';
    const where = scope ? `under ${scene.label(scope.name)}` : 'in all';
    const title = element('b', '', isTree ? 'Call tree' : ranking);
    fill(this.caption, [title, ` · shares of ${scene.format.withUnit(this.whole)} ${where}`]);
    const columns = [this.columnHeading('self', !isTree), this.columnHeading('total', !isTree)];
    fill(this.heading, [span('label', 'Function'), ...columns]);
  }

  /**
   * @param {'self' | 'total'} key
   * @param {boolean} sortable
   */
  columnHeading(key, sortable) {
    const label = (this.scene.isDiff ? 'Δ ' : '') + (key === 'self' ? 'Self' : 'Total');
    if (!sortable) return span('cell', label);
    const made = button(label, `Sort by ${key}`, () => {
      this.sortKey = key;
      this.startOver();
      this.redraw();
    }, 'cell');
    made.ariaPressed = String(this.sortKey === key);
    return made;
  }

  /** @param {number[]} weights One for each column. */
  cell([after, before]) {
    const {format, isDiff} = this.scene;
    const amount = isDiff ? after - before : after;
    const sign = isDiff ? signOf(amount) : '';
    const weight = sign + format.brief(Math.abs(amount), Math.max(after, before || 0));
    const made = span('cell', span('muted', weight), span('share', sign + formatShare(Math.abs(amount), this.whole)));
    made.title = (isDiff ? `${format.digits(before)} → ` : '') + format.exact(after);
    made.style.setProperty('--share', `${Math.min(100, (100 * Math.abs(amount)) / this.whole)}%`);
    if (isDiff) made.classList.add(amount > 0 !== this.scene.settings.negate ? 'grew' : 'shrank');
    return made;
  }

  /**
   * @param {number} name
   * @param {number[][]} figures Self and total.
   * @param {string} action What a click does.
   * @param {() => void} onclick
   */
  row(name, figures, action, onclick, indent = 0) {
    const {scene} = this;
    const text = fitLabel(scene.label(name), Math.max(8, Math.floor((this.nameWidth - indent) / CHARACTER_WIDTH)));
    const label = button(text, `${scene.profile.names[name]}\n${action}`, () => {}, 'label');
    if (!scene.isDiff) label.prepend(swatch(cssColor(nameColor(scene.profile, name))));
    const row = div('row', label, ...figures.map((weights) => this.cell(weights)));
    row.onclick = onclick;
    this.app.lightOnHover(row, name);
    return row;
  }

  /**
   * @param {number} count
   * @param {() => void} extend
   */
  moreRow(count, extend) {
    return count > 0 && div('more', button(`Show more (${groupDigits(count)} left)`, '', () => {
      extend();
      this.redraw();
    }, 'link'));
  }

  functionRows() {
    const tallies = this.scene.tallies(this.scope);
    const ranked = rankFunctions(tallies, this.sortKey, this.scene.hits);
    const rows = ranked.slice(0, this.functionLimit).map((name) => {
      const figures = [tallies.map(({self}) => self[name]), tallies.map(({total}) => total[name])];
      return this.row(name, figures, 'Click for its callers and callees', () => this.app.focusOn(name));
    });
    const more = this.moreRow(ranked.length - rows.length, () => (this.functionLimit += PAGE_ROWS));
    return rows.length ? [...rows, more] : [div('more', 'No functions')];
  }

  treeRows() {
    /** @type {(HTMLElement | false)[]} */
    const rows = [];
    /** @type {(TreeNode | HTMLElement | false)[]} */
    const pending = [...this.scene.zooms].reverse();
    while (pending.length) {
      const next = pending.pop();
      if (!next || next instanceof HTMLElement) {
        rows.push(next ?? false);
        continue;
      }
      if (this.scene.zooms.length > 1 && !next.parent) rows.push(div('side', sideOf(next.tree)));
      rows.push(this.treeRow(next));
      const limit = this.open.get(next);
      if (!limit) continue;
      pending.push(this.moreRow(next.children.length - limit, () => this.open.set(next, limit + PAGE_ROWS)));
      pending.push(...next.heaviestChildren.slice(0, limit).reverse());
    }
    return rows;
  }

  /** @param {TreeNode} node */
  treeRow(node) {
    const {app, open} = this;
    const indent = INDENT * Math.min(MAX_INDENTS, node.depth - this.scene.zooms[0].depth);
    const figures = [this.scene.selfOf(node), [node.total, node.totalBefore]];
    const toggle = () => {
      if (!open.delete(node)) this.openFrom(node);
      app.select(node);
      if (app.graph.findBox(node)) app.graph.scrollTo(node);
      this.redraw();
    };
    const row = this.row(node.name, figures, 'Click to open or close', toggle, indent + NODE_MARGINS);
    const label = /** @type {HTMLElement} */ (row.firstChild);
    label.classList.add('node');
    label.style.marginLeft = `${indent}px`;
    if (node.children.length) label.ariaExpanded = String(open.has(node));
    const zoom = button('⤢', 'Zoom to this frame', () => app.zoomTo(node), 'zoom');
    zoom.addEventListener('click', (event) => event.stopPropagation());
    label.after(zoom);
    return row;
  }
}
