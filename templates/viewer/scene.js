// Turns a state into trees and figures, and works out again only what a change touches.
import {changeColor, largestChange, nameColor} from './color.js';
import {WeightFormat} from './format.js';
import {tallyFunctions} from './functions.js';
import {shownName} from './profile.js';
import {NameFinder} from './query.js';
import {framesThrough, reshape} from './reshape.js';
import {weighHits} from './search.js';
import {followSteps, initialState, stepsTo} from './state.js';
import {CallTree} from './tree.js';

/**
 * @typedef {import('./state.js').State} State
 * @typedef {import('./tree.js').TreeNode} TreeNode
 */

/** @param {CallTree} tree */
export function sideOf(tree) {
  return tree.shape.reversed ? 'callers' : 'callees';
}

export class Scene {
  /** @type {Map<string, {inputs: unknown[], value: any}>} */
  cache = new Map();
  /** @type {CallTree[]} One tree, or a function's callees and callers. */
  trees = [];
  /** @type {TreeNode[]} The nodes that span the width: the zoomed one, or else each tree's root. */
  zooms = [];
  /** @type {TreeNode | null} The node of `state.select`. */
  selection = null;
  /** @type {TreeNode | undefined} The node of `state.within`. */
  within;
  /** @type {string[]} The names that the state asked for in vain. */
  missing = [];

  /**
   * @param {import('./profile.js').Profile} profile
   * @param {import('./profile.js').Settings} settings
   */
  constructor(profile, settings) {
    this.profile = profile;
    this.settings = settings;
    this.frames = profile.frames;
    this.isDiff = profile.head.columns.length > 1;
    this.format = new WeightFormat(profile.head.decimals, settings);
    this.finder = new NameFinder(profile.names);
    // --negate says that the input has its sides swapped. From here on, the first column is always "after".
    if (settings.negate) for (const columns of [this.frames.self, this.frames.total]) columns.reverse();
    this.initial = initialState(profile.head, {...settings, negate: settings.negate && this.isDiff});
    this.state = this.initial;
  }

  /**
   * @template T
   * @param {string} slot
   * @param {unknown[]} inputs
   * @param {() => T} compute
   * @returns {T}
   */
  cached(slot, inputs, compute) {
    let entry = this.cache.get(slot);
    if (!entry?.inputs.every((input, index) => input === inputs[index])) {
      this.cache.set(slot, (entry = {inputs, value: compute()}));
    }
    return entry.value;
  }

  /**
   * Shows a state. `this.state` is then the part of it that this profile can honour.
   * @param {State} wanted
   */
  show(wanted) {
    const {names, frames} = this.profile;
    /** @param {string} name */
    const idOf = (name) => Math.max(0, name ? names.indexOf(name, 1) : 0);
    const state = (this.state = {...wanted, before: wanted.before && this.isDiff});
    this.missing = [...wanted.keep, ...wanted.drop, ...wanted.hide, wanted.focus].filter((name) => name && !idOf(name));
    const [keep, drop, hide] = /** @type {const} */ (['keep', 'drop', 'hide']).map((filter) =>
      (state[filter] = [...new Set(wanted[filter])].filter(idOf)).map(idOf));
    if (state.focus && (!idOf(state.focus) || [...state.hide, ...state.drop].includes(state.focus))) {
      Object.assign(state, {focus: '', zoom: state.within, select: []});
    }
    const filters = {keep, drop, hide, fold: state.fold};
    this.frames = this.cached('frames', [JSON.stringify(filters)], () => reshape(frames, filters));
    this.narrowFocus();
    const inputs = [this.frames, state.focus, state.reverse, state.before, this.order];
    this.trees = this.cached('trees', inputs, () =>
      (state.focus ? [false, true] : [state.reverse]).map((reversed) => this.plantTree(idOf(state.focus), reversed)));
    const zoom = this.reach(this.follow(state.zoom));
    this.zooms = zoom.parent ? [zoom] : this.trees.map((tree) => tree.root);
    state.zoom = this.stepsOf(zoom);
    this.findSelection();
  }

  /**
   * @param {number} focus
   * @param {boolean} reversed
   */
  plantTree(focus, reversed, order = this.order) {
    const {head, names} = this.profile;
    return new CallTree(this.frames, reversed !== head.reversed, {names, focus, reversed, column: this.column, order});
  }

  /** Leaves only the stacks through the zoom from which the focus was entered. */
  narrowFocus() {
    const {state} = this;
    this.within = undefined;
    if (state.focus && state.within.length) {
      const order = this.orderOf({...state, focus: ''});
      const tree = this.cached('outerTree', [this.frames, state.reverse, state.before, order], () =>
        this.plantTree(0, state.reverse, order));
      const node = this.reach(this.followFrom(tree.root, state.within));
      if (node.parent) {
        this.within = node;
        this.frames = this.cached('within', [node], () => framesThrough(node));
      }
    }
    state.within = this.within ? stepsTo(this.within) : [];
  }

  /** The selection lasts for as long as its frame is there. */
  findSelection() {
    const {state} = this;
    const node = this.reach(this.follow(state.select));
    const isThere = node.parent && this.profile.names[node.name] === state.select.at(-1)?.split('\n')[0];
    this.selection = isThere && node !== this.zooms[0] ? node : null;
    state.select = this.selection ? this.stepsOf(node) : [];
  }

  /**
   * Notes where a path gave out.
   * @param {{node: TreeNode, missing: string}} end
   */
  reach({node, missing}) {
    if (missing) this.missing.push(missing);
    return node;
  }

  /**
   * The opposite of `stepsOf`.
   * @param {string[]} steps
   */
  follow(steps) {
    if (!this.state.focus) return this.followFrom(this.trees[0].root, steps);
    return this.followFrom(this.trees[+(steps[0] === 'callers')].root, steps.slice(1));
  }

  /**
   * @param {TreeNode} root
   * @param {string[]} steps
   */
  followFrom(root, steps) {
    const {hide, fold} = this.state;
    return followSteps(root, steps, (name, at) =>
      hide.includes(name) || (fold && at.name > 0 && name === this.profile.names[at.name]));
  }

  /**
   * The value of `state.zoom` that zooms to a node.
   * @param {TreeNode} node
   */
  stepsOf(node) {
    return node.parent && this.state.focus ? [sideOf(node.tree), ...stepsTo(node)] : stepsTo(node);
  }

  get column() {
    return +this.state.before;
  }

  /**
   * Only a chart's own direction and widths have an order in time.
   * @param {State} state
   */
  orderOf({order, reverse, focus, before}) {
    const {initial} = this;
    const hasTime = this.profile.head.chart && reverse === initial.reverse && before === initial.before && !focus;
    return order === 'name' || (order === 'time' && hasTime) ? order : 'width';
  }

  get hasTime() {
    return this.orderOf({...this.state, order: 'time'}) === 'time';
  }

  get order() {
    return this.orderOf(this.state);
  }

  /** What "of all" is a share of: --total or the whole profile, whatever the live filters have left. */
  whole(column = this.column) {
    return Math.max(this.settings.total, this.profile.frames.total[column][0]);
  }

  /**
   * The weight that the graph's width stands for.
   * @param {TreeNode} zoom
   */
  widthOf(zoom) {
    return this.settings.total && !zoom.name ? this.whole() : zoom.weight;
  }

  /** @param {CallTree} tree */
  growsUp(tree) {
    return this.state.icicle === (tree === this.trees[1]);
  }

  /** @param {number} name */
  label(name) {
    return shownName(this.profile.names[name]);
  }

  /** What the search has found; null without a search. */
  get found() {
    const {search, searchAs, matchCase} = this.state;
    return this.cached('found', [search, searchAs, matchCase], () => this.finder.find(this.state));
  }

  get hits() {
    return this.found?.hits ?? null;
  }

  /** @param {Uint8Array} hits */
  hitWeigher(hits) {
    return this.cached('weigher', [this.frames, hits], () => weighHits(this.frames, hits));
  }

  /**
   * @param {CallTree} tree
   * @param {Uint8Array} hits
   */
  matcher(tree, hits) {
    return this.cached(sideOf(tree), [tree, hits], () => tree.matcher(hits, this.hitWeigher(hits)));
  }

  /**
   * Each function's weights in the stacks through a node, or in all that the filters have left.
   * @param {TreeNode} [node]
   */
  tallies(node) {
    return this.cached(node ? 'zoomTally' : 'tally', [this.frames, node], () =>
      tallyFunctions(this.profile.head, node ? framesThrough(node) : this.frames));
  }

  /**
   * A node's self weight in each column. In a reversed tree only the first function has any. The function between
   * its callers and callees has all of its own, that of its calls to itself too.
   * @param {TreeNode} node
   */
  selfOf(node) {
    const {reversed, focus} = node.tree.shape;
    if (focus && !node.parent) return this.tallies().map(({self}) => self[focus]);
    if (!reversed) return [node.own, node.ownBefore];
    return node.depth === 1 && !focus ? [node.total, node.totalBefore] : [0, 0];
  }

  /**
   * A box's colour: by name, or in a differential by the change in its self weight.
   * @param {TreeNode} node
   */
  fill(node) {
    if (!this.isDiff) return nameColor(this.profile, node.name);
    const [after, before] = this.selfOf(node);
    const {reversed, focus} = node.tree.shape;
    return changeColor(after - before, this.changeScale(reversed || focus > 0));
  }

  /**
   * The change that gets the strongest colour. Zooms and filters leave it alone, so that a shade keeps its meaning.
   * @param {boolean} merged Whether a box may hold all of a function's self weight.
   */
  changeScale(merged) {
    const {head, frames} = this.profile;
    return this.cached('changeScale', [frames, merged], () => {
      const columns = merged ? tallyFunctions(head, frames).map(({self}) => self) : frames.self;
      return largestChange(columns, 10 ** this.format.decimals);
    });
  }
}
