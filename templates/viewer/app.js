// Holds the parts together: every change goes through `update`, and then each part draws itself.
import {Call, Lane} from './calls.js';
import {titleOf} from './captions.js';
import {isDark, parseColor} from './color.js';
import {Details} from './details.js';
import {div, element} from './dom.js';
import {Graph} from './graph.js';
import {ViewHistory} from './history.js';
import {listenToKeys} from './keys.js';
import {conditionFor} from './labels.js';
import {Panel} from './panel.js';
import {listenToPointer} from './pointer.js';
import {Popups} from './popups.js';
import {shownName} from './names.js';
import {setRange} from './ranges.js';
import {listenToPrinting} from './save.js';
import {sameView} from './state.js';
import {LabelPanel} from './threads.js';
import {Timeline} from './timeline.js';
import {Toolbar} from './toolbar.js';

/**
 * @typedef {import('./state.js').State} State
 * @typedef {import('./tree.js').TreeNode} TreeNode
 */

const MISSING_NAMED = 3;
const DAMAGED_METRIC = 'This metric cannot be shown: its part of the file is damaged.';
/** The style sheet's colours that are drawn on a canvas. */
const THEME_COLORS = /** @type {const} */ ([
  'faded', 'highlight', 'page', 'line', 'muted', 'bar', 'hot', 'baseline', 'chosen', 'pause',
]);
/** @typedef {Record<typeof THEME_COLORS[number], number> & {dark: boolean}} Theme */

export class App {
  /** @type {TreeNode | null} */
  selected = null;
  /** Whether the selection was reached by stepping through the matches. */
  isStepping = false;
  /** @type {TreeNode | null} */
  hovered = null;
  /** @type {Uint8Array | null} The name of the row under the pointer, which outshines the search. */
  lit = null;
  theme = /** @type {Theme} */ ({dark: false});
  #changeCount = 0;
  #darkPreference = matchMedia('(prefers-color-scheme: dark)');

  /**
   * @param {import('./mount.js').Mount} mount
   * @param {import('./scene.js').Scene} scene
   */
  constructor(mount, scene) {
    const {root, ownsPage} = mount;
    this.root = root;
    this.scene = scene;
    // A page that has been given another title keeps it.
    this.ownsTitle = ownsPage && ['', scene.settings.title].includes(document.title);
    this.history = new ViewHistory(scene.initial, ownsPage);
    this.toolbar = new Toolbar(this);
    this.graph = new Graph(this);
    this.panel = new Panel(this);
    this.details = new Details(this);
    this.popups = new Popups(this);
    this.timeline = scene.chosen.clock ? new Timeline(this) : null;
    this.labels = scene.chosen.keys.length ? new LabelPanel(this) : null;
    const main = element('main', '', this.graph.element, this.panel.element, this.labels?.element ?? false);
    this.element = div('app', this.toolbar.element, this.timeline?.element ?? false, main,
      this.details.element, ...this.popups.elements);
    this.element.tabIndex = -1;
    root.append(this.element);
    listenToKeys(this, ownsPage ? window : this.element);
    listenToPointer(this);
    listenToPrinting(this, mount);
    // After a click, Enter should zoom and not press the button again.
    this.element.addEventListener('click', (event) => {
      const keepsFocus = this.popups.isOpen || (root.activeElement && root.activeElement.localName !== 'button');
      if (event.detail && !keepsFocus) this.graph.element.focus({preventScroll: true});
    });
    if (ownsPage) addEventListener('popstate', () => this.#followLink(scene.state));
    this.#darkPreference.onchange = () => this.render();
    this.#followLink();
  }

  /** The frame that the details describe, and that commands act on. */
  get subject() {
    return this.hovered ?? this.selected ?? this.scene.zooms[0];
  }

  /** Whether the page is dark unless the user says otherwise. */
  get prefersDark() {
    const {background} = this.scene.settings;
    return this.#darkPreference.matches || (!!background && isDark(parseColor(background[0])));
  }

  #renderTheme() {
    const {settings: {background}, state} = this.scene;
    const dark = state.theme ? state.theme === 'dark' : this.prefersDark;
    this.scene.cached('theme', [dark], () => {
      this.element.classList.toggle('dark', dark);
      const style = getComputedStyle(this.element);
      const chosen = background && isDark(parseColor(background[0])) === dark;
      this.graph.element.style.background = chosen ? `linear-gradient(${background})` : '';
      const colors = THEME_COLORS.map((name) => [name, parseColor(style.getPropertyValue(`--${name}`))]);
      this.theme = {...Object.fromEntries(colors), dark};
    });
  }

  /**
   * Acts at once, or else when the state's metric has been decoded, unless another change has come by then.
   * @param {State} state
   * @param {() => void} act
   */
  #whenLoaded(state, act) {
    const count = ++this.#changeCount;
    const loading = this.scene.chosen.loading(state);
    if (!loading) return act();
    loading.then(() => count === this.#changeCount && act(), () => this.popups.notify(DAMAGED_METRIC));
  }

  /** @param {State} [current] */
  #followLink(current) {
    const linked = this.history.follow(current);
    this.#whenLoaded(linked, () => this.#showLink(linked));
  }

  /** @param {State} linked */
  #showLink(linked) {
    this.scene.show(linked);
    this.render();
    if (this.scene.selection) this.graph.scrollTo(this.scene.selection);
    const missing = [...new Set(this.scene.missing)].map(shownName);
    const names = missing.slice(0, MISSING_NAMED).join(', ') + (missing.length > MISSING_NAMED ? ', …' : '');
    this.popups.notify(missing.length ? `This link fits only in part. Not found here: ${names}` : '');
  }

  /**
   * @param {Partial<State>} change A change of zoom ends the selection.
   * @param {string} kind See `ViewHistory.record`.
   */
  update(change, kind = '') {
    const {state} = this.scene;
    const wanted = {...state, ...(change.zoom && {select: []}), ...change};
    this.#whenLoaded(wanted, () => {
      this.scene.show(wanted);
      this.history.record(state, this.scene.state, kind);
      const {start, end, diffStart, diffEnd} = this.scene.state;
      this.render(sameView({...state, start, end, diffStart, diffEnd}, this.scene.state));
    });
  }

  /** @param {boolean} isSameView See `Graph.render`. */
  render(isSameView = false) {
    const {zooms: [zoom], selection, found} = this.scene;
    this.selected = selection ?? (zoom.name ? zoom : null);
    this.hovered = this.lit = null;
    this.isStepping = false;
    this.popups.showTooltip(null);
    this.#renderTheme();
    if (this.ownsTitle) document.title = titleOf(this.scene);
    // The graph comes last, because it takes the room that the others leave.
    for (const part of [this.toolbar, this.timeline, this.labels, this.panel, this.details]) part?.render();
    this.graph.render(isSameView);
    this.scene.cached('awaited', [found], () => found?.pending?.then(() => this.render()));
  }

  get isChanged() {
    return !sameView(this.scene.state, this.scene.initial);
  }

  reset() {
    this.restore(this.scene.initial);
  }

  undo() {
    const earlier = this.history.earlier.pop();
    if (earlier) this.restore(earlier, 'undo');
  }

  /**
   * The panel and the theme are not part of the view, so they stay as they are.
   * @param {State} state
   */
  restore(state, kind = '') {
    const {panel, label, theme} = this.scene.state;
    this.update({...state, panel, label, theme}, kind);
  }

  /** @param {TreeNode} node */
  zoomTo(node, kind = '') {
    if (node instanceof Call) return this.#zoomToCall(node);
    // What only one side of a differential has can be seen only at that side's widths.
    const {before} = this.scene.state;
    // A frame of the call tree stands for many calls, which a chart has nowhere in one piece.
    const order = this.scene.chart ? 'width' : this.scene.state.order;
    this.update({zoom: this.scene.stepsOf(node), before: node.weight ? before : !before, order}, kind);
  }

  /**
   * A call's time becomes the range. A lane's thread becomes the only one.
   * @param {Call} call
   */
  #zoomToCall(call) {
    const {chosen, state} = this.scene;
    if (!(call instanceof Lane)) {
      const range = {from: Math.floor(call.start), to: Math.ceil(call.end)};
      return this.update({...setRange(chosen, 'range', range), select: this.scene.stepsOf(call)});
    }
    const key = ['tid', 'thread'].find((known) => call.labels.has(known));
    if (key) this.update({where: [...new Set([...state.where, conditionFor(key, [call.labels.get(key) ?? ''])])]});
  }

  /**
   * @param {number} name
   * @param {string[]} within See `State`.
   */
  focusOn(name, within = this.scene.state.within) {
    const {scene} = this;
    const tallies = scene.tallies(within.length && !scene.state.focus ? scene.zooms[0] : undefined);
    const flip = !tallies[scene.column].total[name];
    this.update({focus: scene.profile.names[name], within, zoom: [], before: scene.state.before !== flip});
  }

  leaveFocus() {
    this.update({focus: '', zoom: this.scene.state.within});
  }

  /** @param {TreeNode | null} node */
  select(node, isStepping = false) {
    const {scene} = this;
    const {state} = scene;
    scene.show({...state, select: node ? scene.stepsOf(node) : []});
    this.history.record(state, scene.state, '');
    Object.assign(this, {selected: node, hovered: null, isStepping});
    this.popups.showTooltip(null);
    this.toolbar.renderMatches();
    this.timeline?.render();
    this.details.render();
    this.graph.renderMarks();
  }

  /**
   * @param {TreeNode | null} node
   * @param {MouseEvent} [event]
   */
  hover(node, event) {
    this.popups.showTooltip(node, event);
    if (node === this.hovered) return;
    this.hovered = node;
    this.details.render();
    this.graph.renderMarks();
  }

  /**
   * Lights up a function's boxes while the pointer is on an element.
   * @param {HTMLElement} target
   * @param {number} name
   */
  lightOnHover(target, name) {
    target.onpointerenter = target.onpointerleave = ({type}) => {
      this.lit = name && type === 'pointerenter' ? new Uint8Array(this.scene.profile.names.length) : null;
      if (this.lit) this.lit[name] = 1;
      this.graph.paint();
    };
  }
}
