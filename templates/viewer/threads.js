// The side panel that lists threads, or the values of another label, with their weights and small timelines.
import {button, div, element, fill, span} from './dom.js';
import {formatShare, groupDigits} from './format.js';
import {Memo} from './memo.js';
import {capitalized} from './menus.js';
import {LabelList, listedKeys} from './picks.js';
import {sumOf} from './rows.js';
import {sparkGrid, sparkline} from './sparkline.js';

/** @typedef {import('./picks.js').Entry} Entry */

const PAGE_ROWS = 50;

export class LabelPanel extends Memo {
  #tabs = div('bar');
  caption = div('caption');
  rows = div('list');
  element = element('aside', 'labels', this.#tabs, this.caption, this.rows);
  /** @type {Set<string>} The pools that are unfolded. */
  open = new Set();
  #rowLimit = PAGE_ROWS;

  /** @param {import('./app.js').App} app */
  constructor(app) {
    super();
    this.app = app;
    this.scene = app.scene;
  }

  get key() {
    const keys = listedKeys(this.scene.chosen);
    return keys.find((key) => key === this.scene.state.label) ?? keys[0];
  }

  get list() {
    const {scene, key} = this;
    return this.cached('list', [scene.activity.sources, key], () => new LabelList(scene, key));
  }

  render() {
    const {chosen, state} = this.scene;
    this.element.hidden = state.panel !== 'labels' || !chosen.keys.length;
    if (this.element.hidden) return;
    const {range, window} = chosen;
    const inputs = [this.list, range?.from, range?.to, window.from, window.to, state.groupBy];
    this.cached('drawn', inputs, () => this.redraw());
  }

  redraw() {
    const {list, rows} = this;
    const {range, clock, measureFormat} = this.scene.chosen;
    const {scrollTop} = rows;
    const controls = () => [...this.element.querySelectorAll('button')];
    const focused = controls().findIndex((control) => control === this.app.root.activeElement);
    const weights = list.weigh(range);
    const when = range && clock ? clock.formatRange(range) : 'all';
    fill(this.#tabs, [this.#keyTabs(), this.#rootButtons()]);
    fill(this.caption, [`Click to pick · shares of ${measureFormat.withUnit(sumOf(weights))} in ${when}`]);
    fill(rows, this.#makeRows(weights));
    rows.scrollTop = scrollTop;
    controls()[focused]?.focus({preventScroll: true});
  }

  /**
   * @param {string} label
   * @param {string} title
   * @param {boolean} isPressed
   * @param {Partial<import('./state.js').State>} change
   */
  #switch(label, title, isPressed, change) {
    return Object.assign(button(label, title, () => this.app.update(change)), {ariaPressed: String(isPressed)});
  }

  #keyTabs() {
    const keys = listedKeys(this.scene.chosen);
    if (keys.length === 1) return element('b', '', keys[0] === 'thread' ? 'Threads' : capitalized(keys[0]));
    return div('group', ...keys.map((key) =>
      this.#switch(capitalized(key), `List each ${key}`, key === this.key, {label: key === keys[0] ? '' : key})));
  }

  #rootButtons() {
    const rootKeys = this.scene.chosen.keysAtRoot();
    const keys = this.key === 'thread' ? ['pool', 'thread'] : [this.key];
    return div('roots', span('muted', 'At the root'), div('group', ...keys.map((key) => {
      const isRoot = rootKeys.includes(key);
      const wanted = isRoot ? rootKeys.filter((other) => other !== key) : [...rootKeys, key];
      // A pool holds its threads, whichever was pressed first.
      if (key === 'pool' && !isRoot) wanted.unshift(...wanted.splice(-1));
      const change = {groupBy: this.scene.chosen.groupingFor(wanted), zoom: []};
      return this.#switch(capitalized(key), `Give each ${key} a frame at the root`, isRoot, change);
    })));
  }

  /** @param {Float64Array} weights For each set of labels. */
  #makeRows(weights) {
    const {list: {entries}, open} = this;
    /** @param {Entry} entry */
    const weightOf = ({sets}) => sets.reduce((sum, set) => sum + weights[set], 0);
    /** @param {Entry[]} some */
    const sorted = (some) => [...some].sort((a, b) => weightOf(b) - weightOf(a));
    const all = sorted(entries).flatMap((entry) => [entry, ...(open.has(entry.text) ? sorted(entry.members) : [])]);
    const shown = all.slice(0, this.#rowLimit);
    const tops = new Set(entries);
    const sparklines = this.#sparklines(shown, tops);
    const whole = sumOf(weights);
    const rows = shown.map((entry) => {
      const className = tops.has(entry) ? 'row' : 'row member';
      return div(className, ...this.#controls(entry), sparklines(entry), this.cell(weightOf(entry), whole));
    });
    const more = button(`Show more (${groupDigits(all.length - shown.length)} left)`, '', () => {
      this.#rowLimit += 2 * PAGE_ROWS;
      this.redraw();
    }, 'link');
    return [...rows, all.length > shown.length && div('more', more)];
  }

  /**
   * @param {Entry[]} shown
   * @param {Set<Entry>} tops Those that are not inside a pool.
   * @returns {(entry: Entry) => HTMLElement | false}
   */
  #sparklines(shown, tops) {
    const {list, scene: {chosen}} = this;
    if (!chosen.isTimed) return () => false;
    const grid = sparkGrid(chosen, chosen.metric.head);
    const inputs = [list, grid.from, grid.step, grid.count, shown.map(({text}) => text).sort().join('\t')];
    const bins = this.cached('bins', inputs, () => new Map([true, false].flatMap((isTop) =>
      [...list.bin(shown.filter((entry) => tops.has(entry) === isTop), grid)])));
    return (entry) => sparkline(chosen, grid, /** @type {Float64Array} */ (bins.get(entry)));
  }

  /** @param {Entry} entry */
  #controls(entry) {
    const {list, open} = this;
    const {text, members} = entry;
    const name = text || `[no ${list.key}]`;
    const content = span('', name, members.length > 0 && span('muted', ` × ${groupDigits(members.length)}`));
    const pick = button(content, name, () => this.app.update({where: list.toggle(entry)}), 'label');
    Object.assign(pick, {role: 'checkbox', ariaChecked: list.pickOf(entry)});
    if (!members.length) return [pick, span('fold')];
    const fold = button('', 'Show or fold its threads', () => {
      if (!open.delete(text)) open.add(text);
      this.redraw();
    }, 'fold node');
    fold.ariaExpanded = String(open.has(text));
    return [pick, fold];
  }

  /**
   * @param {number} weight
   * @param {number} whole
   */
  cell(weight, whole) {
    const {measureFormat} = this.scene.chosen;
    const made = span('cell', span('muted', measureFormat.brief(weight)), span('share', formatShare(weight, whole)));
    made.title = measureFormat.exact(weight);
    made.style.setProperty('--share', `${(100 * weight) / (whole || 1)}%`);
    return made;
  }
}
