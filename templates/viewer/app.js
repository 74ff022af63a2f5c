// Holds the parts together: every change goes through `update`, and then each part draws itself.
import {isDark, parseColor} from './color.js';
import {Details} from './details.js';
import {div, element} from './dom.js';
import {Graph} from './graph.js';
import {ViewHistory} from './history.js';
import {listenToKeys} from './keys.js';
import {Panel} from './panel.js';
import {listenToPointer} from './pointer.js';
import {Popups} from './popups.js';
import {adjacentHit} from './search.js';
import {encodeState} from './state.js';
import {Toolbar} from './toolbar.js';

/**
 * @typedef {import('./state.js').State} State
 * @typedef {import('./tree.js').TreeNode} TreeNode
 */

/** A match narrower than this many pixels is zoomed toward, until it has at least SHOWN_SHARE of the width. */
const MIN_SHOWN_WIDTH = 3;
const SHOWN_SHARE = 0.02;

export class App {
  /** @type {TreeNode | null} */
  selected = null;
  /** @type {TreeNode | null} */
  hovered = null;
  /** @type {Uint8Array | null} The name of the row under the pointer, which outshines the search. */
  lit = null;
  theme = {faded: 0, highlight: 0, dark: false};

  /**
   * @param {ShadowRoot} root
   * @param {import('./scene.js').Scene} scene
   * @param {boolean} ownsPage
   */
  constructor(root, scene, ownsPage) {
    this.root = root;
    this.scene = scene;
    this.initial = scene.state;
    this.history = new ViewHistory(scene.state, ownsPage);
    this.toolbar = new Toolbar(this);
    this.graph = new Graph(this);
    this.panel = new Panel(this);
    this.details = new Details(this);
    this.popups = new Popups(this);
    const main = element('main', '', this.graph.element, this.panel.element);
    this.element = div('app', this.toolbar.element, main, this.details.element, ...this.popups.elements);
    this.element.tabIndex = -1;
    root.append(this.element);
    listenToKeys(this, ownsPage ? window : this.element);
    listenToPointer(this);
    // After a click, Enter should zoom and not press the button again.
    this.element.addEventListener('click', (event) => {
      const keepsFocus = root.activeElement && root.activeElement.localName !== 'button';
      if (event.detail && !keepsFocus) this.graph.element.focus({preventScroll: true});
    });
    if (ownsPage) addEventListener('popstate', () => this.followLink());
    this.followSystemTheme();
    this.followLink();
  }

  followSystemTheme() {
    const preference = matchMedia('(prefers-color-scheme: dark)');
    const {background} = this.scene.settings;
    preference.onchange = () => this.setTheme(preference.matches);
    this.setTheme(preference.matches || (!!background && isDark(parseColor(background[0]))));
  }

  /** @param {boolean} dark */
  setTheme(dark) {
    const {background} = this.scene.settings;
    this.element.classList.toggle('dark', dark);
    const style = getComputedStyle(this.element);
    const chosen = background && isDark(parseColor(background[0])) === dark;
    this.graph.element.style.background = chosen ? `linear-gradient(${background})` : '';
    const [faded, highlight] = ['--faded', '--highlight'].map((name) => parseColor(style.getPropertyValue(name)));
    this.theme = {faded, highlight, dark};
    if (this.graph.halves.length) this.graph.paint();
  }

  followLink() {
    const linked = this.history.linkedState;
    this.history.lastKind = '';
    this.scene.show(linked);
    this.render(true);
    if (encodeState(this.scene.state, linked)) this.popups.say('Part of this link is not in this profile');
  }

  /**
   * @param {Partial<State>} change
   * @param {string} kind See `ViewHistory.record`.
   */
  update(change, kind = '') {
    const {state, zooms} = this.scene;
    this.scene.show({...state, ...change});
    this.history.record(state, this.scene.state, kind);
    this.render(zooms[0] !== this.scene.zooms[0]);
  }

  /** @param {boolean} moved Whether the zoom or the tree is another. */
  render(moved) {
    const [zoom] = this.scene.zooms;
    if (moved) this.selected = zoom.name ? zoom : null;
    this.hovered = this.lit = null;
    this.popups.showTooltip(null);
    // The graph comes last, because it takes the room that the others leave.
    for (const part of [this.toolbar, this.panel, this.details, this.graph]) part.render();
  }

  get isChanged() {
    return encodeState({...this.scene.state, panel: ''}, this.initial);
  }

  reset() {
    this.restore(this.initial);
  }

  undo() {
    const earlier = this.history.earlier.pop();
    if (earlier) this.restore(earlier, 'undo');
  }

  /**
   * The panel is not part of the view, so it stays as it is.
   * @param {State} state
   */
  restore(state, kind = '') {
    this.update({...state, panel: this.scene.state.panel}, kind);
  }

  /** @param {TreeNode} node */
  zoomTo(node, kind = '') {
    // What only one side of a differential has can be seen only at that side's widths.
    const {before} = this.scene.state;
    this.update({zoom: this.scene.stepsOf(node), before: node.weight ? before : !before}, kind);
  }

  /** @param {number} name */
  focusOn(name) {
    const {scene} = this;
    const flip = !scene.tallies()[scene.column].total[name];
    this.update({focus: scene.profile.names[name], zoom: [], before: scene.state.before !== flip});
  }

  /** @param {TreeNode | null} node */
  select(node) {
    this.selected = node;
    this.hovered = null;
    this.popups.showTooltip(null);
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

  /**
   * Selects the next or the previous match. Past a tree's end comes the other tree, or the same from its start.
   * @param {number} step
   */
  stepToHit(step) {
    const {scene} = this;
    const {hits, trees} = scene;
    if (!hits) return;
    const from = this.selected ?? scene.zooms[0];
    const starts = [from, ...trees.filter((tree) => tree !== from.tree).map((tree) => tree.root), from.tree.root];
    for (const [index, start] of starts.entries()) {
      const hit = adjacentHit(start, step, hits, scene.matcher(start.tree, hits), index > 0);
      if (hit) return this.reveal(hit);
    }
  }

  /** @param {TreeNode} node */
  reveal(node) {
    if ((this.graph.findBox(node)?.width ?? 0) < MIN_SHOWN_WIDTH) {
      this.zoomTo(node.path.find((step) => node.weight >= step.weight * SHOWN_SHARE) ?? node, 'match');
    }
    this.select(node);
    this.graph.scrollTo(node);
  }
}
