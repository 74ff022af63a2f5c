// The side panel: the hot functions, or the call tree. Both follow the zoom, and show a page at a time.
import {cssColor, nameColor} from './color.js';
import {button, div, element, fill, setPixels, span, swatch} from './dom.js';
import {formatShare, groupDigits, signOf} from './format.js';
import {rankFunctions} from './functions.js';
import {fitLabel} from './label.js';
import {isNoise} from './noise.js';
import {Outline, PAGE_ROWS} from './outline.js';

/** In pixels: a character, a cell's share and margins, and a row's swatch and margins. */
const CHARACTER_WIDTH = 7;
const SHARE_WIDTH = 74;
const ROW_MARGINS = 50;
const MIN_NAME_WIDTH = 140;
const MARGIN_LENGTH = '±10.00%'.length;

export class Panel {
  caption = div('caption');
  heading = div('row columns');
  list = div('list');
  element = element('aside', '', this.caption, this.heading, this.list);
  /** @type {'self' | 'total'} */
  #sortKey = 'self';
  #functionLimit = PAGE_ROWS;
  /** The weight that shares are of. */
  whole = 0;
  nameWidth = 0;
  cellWidth = 0;
  isTight = false;

  /** @param {import('./app.js').App} app */
  constructor(app) {
    this.app = app;
    this.scene = app.scene;
    this.outline = new Outline(this);
    this.list.onscroll = () => this.isTree && this.outline.indent();
    new ResizeObserver(() => this.element.clientWidth && this.redraw()).observe(this.element);
  }

  /** The zoomed node. A function's callers and callees leave the list as it was, so that it can be gone through. */
  get scope() {
    const [zoom] = this.scene.zooms;
    return zoom.parent ? zoom : this.scene.within;
  }

  get isTree() {
    return this.scene.state.panel === 'tree';
  }

  render() {
    const {scene, isTree} = this;
    const {panel, zoom, within, focus, search} = scene.state;
    this.element.hidden = panel !== 'functions' && !isTree;
    if (this.element.hidden) return;
    this.element.classList.toggle('tree', isTree);
    // A filter changes the rows, but not the reader's place among them.
    const place = isTree ? [focus, scene.state.reverse, scene.zooms[0].name] : [zoom.length ? zoom : within, search];
    scene.cached('panelPlace', [panel, String(place)], () => this.#startOver());
    scene.cached('panel', [panel, scene.zooms[0], !isTree && scene.hits], () => {
      if (isTree) this.outline.followScene();
      this.redraw();
    });
  }

  #startOver() {
    this.list.scrollTop = 0;
    this.#functionLimit = PAGE_ROWS;
  }

  redraw() {
    const {scene, scope, list, isTree} = this;
    const {scrollTop} = list;
    const focused = [...list.children].findIndex((row) => row.contains(this.app.root.activeElement));
    if (scope) this.whole = scope.totalBefore || scope.total;
    else this.whole = scene.isDiff ? scene.wholeBefore : scene.whole(0);
    this.#sizeColumns();
    this.#renderHeadings(isTree);
    fill(list, isTree ? this.outline.rows() : this.#functionRows());
    list.scrollTop = scrollTop;
    list.children[focused]?.querySelector('button')?.focus();
    if (isTree) this.outline.indent();
  }

  /** Where the names would have too little room, the weights give way to them. */
  #sizeColumns() {
    const {format, isDiff} = this.scene;
    const room = this.element.clientWidth - 2 * SHARE_WIDTH - ROW_MARGINS;
    const length = this.scene.chosen.noise ? MARGIN_LENGTH : format.briefLength(this.whole) + 2 * +isDiff;
    const wanted = CHARACTER_WIDTH * length;
    this.isTight = this.element.classList.toggle('tight', room - 2 * wanted < MIN_NAME_WIDTH);
    const weightWidth = this.isTight ? 0 : wanted;
    this.cellWidth = SHARE_WIDTH + weightWidth;
    setPixels(this.element, {'--cell': this.cellWidth});
    this.nameWidth = room - 2 * weightWidth;
  }

  rowsInView() {
    const {list} = this;
    const top = list.offsetTop + list.scrollTop;
    const rows = /** @type {HTMLElement[]} */ ([...list.querySelectorAll('.row')]);
    return rows.filter((row) => row.offsetTop + row.offsetHeight > top && row.offsetTop < top + list.clientHeight);
  }

  /**
   * @param {number} name
   * @param {number} taken The pixels of its column that go to other things.
   */
  fitName(name, taken = 0) {
    return fitLabel(this.scene.label(name), Math.max(8, Math.floor((this.nameWidth - taken) / CHARACTER_WIDTH)));
  }

  /** @param {boolean} isTree */
  #renderHeadings(isTree) {
    const {scene, scope} = this;
    const ranking = scene.hits ? 'Matching functions' : scene.isDiff ? 'Biggest movers' : 'Hot functions';
    const where = scope ? `under ${scene.label(scope.name)}` : 'in all';
    const hasBefore = scope ? scope.totalBefore : scene.chosen.frames.total[1]?.[0];
    const side = !scene.isDiff ? '' : hasBefore ? 'before, ' : 'after, ';
    const title = element('b', '', isTree ? 'Call tree' : ranking);
    fill(this.caption, [title, ` · shares of ${scene.format.withUnit(this.whole)} ${side}${where}`]);
    const columns = [this.#columnHeading('self', !isTree), this.#columnHeading('total', !isTree)];
    fill(this.heading, [span('label', 'Function'), ...columns]);
  }

  /**
   * @param {'self' | 'total'} key
   * @param {boolean} sortable
   */
  #columnHeading(key, sortable) {
    const label = (this.scene.isDiff ? 'Δ ' : '') + (key === 'self' ? 'Self' : 'Total');
    if (!sortable) return span('cell', label);
    const made = button(label, `Sort by ${key}`, () => {
      this.#sortKey = key;
      this.#startOver();
      this.redraw();
    }, 'cell');
    made.ariaPressed = String(this.#sortKey === key);
    return made;
  }

  /** @param {number[]} weights One for each column, and the margin where noise is known. */
  cell(weights) {
    const {format, isDiff} = this.scene;
    const [after, before, margin] = weights;
    const amount = isDiff ? after - before : after;
    const sign = isDiff ? signOf(amount) : '';
    const share = span('share', isNoise(weights) ? '~' : sign + formatShare(Math.abs(amount), this.whole));
    const made = margin === undefined
      ? span('cell', span('muted', sign + format.brief(Math.abs(amount), Math.max(after, before || 0))), share)
      : span('cell', share, span('muted margin', margin ? `±${formatShare(margin, this.whole)}` : ''));
    made.title = (isDiff ? `${format.digits(before)} → ` : '') + format.exact(after);
    if (margin) made.title += `, ${isNoise(weights) ? 'within' : 'beyond'} noise of ${format.margin(weights)}`;
    const tinted = isNoise(weights) ? 0 : Math.abs(amount);
    made.style.setProperty('--share', `${Math.min(100, (100 * tinted) / this.whole)}%`);
    if (isDiff) made.classList.add(amount > 0 ? 'grew' : 'shrank');
    return made;
  }

  /**
   * @param {number} name
   * @param {number[][]} figures Self and total.
   * @param {string} action What a click does.
   * @param {() => void} onclick
   */
  row(name, figures, action, onclick) {
    const {scene} = this;
    const label = button(this.fitName(name), `${scene.profile.names[name]}\n${action}`, () => {}, 'label');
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

  #functionRows() {
    const {scene} = this;
    const node = scene.zooms[0].parent ? this.scope : undefined;
    const {functionOf} = scene.profile;
    const ranked = rankFunctions(scene.tallies(node), this.#sortKey, scene.hits, functionOf, scene.margins(node));
    const {focus, zoom, within} = this.scene.state;
    const rows = ranked.slice(0, this.#functionLimit).map((name) => {
      const figures = [scene.functionWeights(name, 'self', node), scene.functionWeights(name, 'total', node)];
      return this.row(name, figures, 'Click for its callers and callees', () =>
        this.app.focusOn(name, focus ? within : zoom));
    });
    const more = this.moreRow(ranked.length - rows.length, () => (this.#functionLimit += PAGE_ROWS));
    return rows.length ? [...rows, more] : [div('more', 'No functions')];
  }
}
