// Turns a state into trees and figures, and works out again only what a change touches.
import {makeFill} from './color.js';
import {WeightFormat} from './format.js';
import {tallyFunctions} from './functions.js';
import {shownName} from './profile.js';
import {reshape} from './reshape.js';
import {findNames, weighHits} from './search.js';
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
    this.fill = makeFill(profile, settings.negate);
    this.state = initialState(profile.head, settings);
    // As in the static picture, the root takes the weight by which --total exceeds the profile's.
    this.frames.total.forEach((total, column) => {
      const excess = Math.max(0, settings.total - total[0]);
      this.frames.self[column][0] += excess;
      total[0] += excess;
    });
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
    const [keep, drop, hide] = /** @type {const} */ (['keep', 'drop', 'hide']).map((filter) =>
      (state[filter] = [...new Set(wanted[filter])].filter(idOf)).map(idOf));
    if (!idOf(state.focus) || [...state.hide, ...state.drop].includes(state.focus)) state.focus = '';
    const filters = {keep, drop, hide, fold: state.fold};
    this.frames = this.cached('frames', [JSON.stringify(filters)], () => reshape(frames, filters));
    const inputs = [this.frames, state.focus, state.reverse, state.before, this.order];
    this.trees = this.cached('trees', inputs, () => this.plantTrees(idOf(state.focus)));
    this.zooms = this.findZooms();
    state.zoom = this.stepsOf(this.zooms[0]);
  }

  /** @param {number} focus */
  plantTrees(focus) {
    const {head, names} = this.profile;
    const {column, order} = this;
    return (focus ? [false, true] : [this.state.reverse]).map((reversed) =>
      new CallTree(this.frames, reversed !== head.reversed, {names, focus, reversed, column, order}));
  }

  findZooms() {
    const {zoom, focus, hide, fold} = this.state;
    const {root} = this.trees[focus && zoom[0] === 'callers' ? 1 : 0];
    const node = followSteps(root, zoom.slice(focus ? 1 : 0), (name, at) =>
      hide.includes(name) || (fold && at.name > 0 && name === this.profile.names[at.name]));
    return node.parent ? [node] : this.trees.map((tree) => tree.root);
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

  /** Only a chart's own direction and widths have an order in time. */
  get hasTime() {
    const {head} = this.profile;
    return head.chart && this.state.reverse === head.reversed && !this.state.focus && !this.state.before;
  }

  get order() {
    const {order} = this.state;
    return order === 'name' || (order === 'time' && this.hasTime) ? order : 'width';
  }

  /** What "of all" is a share of: the whole profile, whatever the live filters have left. */
  whole(column = this.column) {
    return this.profile.frames.total[column][0];
  }

  /** @param {CallTree} tree */
  growsUp(tree) {
    return this.state.icicle === (tree === this.trees[1]);
  }

  /** @param {number} name */
  label(name) {
    return shownName(this.profile.names[name]);
  }

  /** A flag for each name that the search finds; null without a search. */
  get hits() {
    const {search, matchCase} = this.state;
    return this.cached('hits', [search, matchCase], () =>
      search ? findNames(this.profile.names, search, matchCase) : null);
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
      tallyFunctions(this.profile.head, this.frames, node));
  }

  /**
   * A node's self weight in each column. In a reversed tree only the first function has any.
   * @param {TreeNode} node
   */
  selfOf(node) {
    const {reversed, focus} = node.tree.shape;
    if (!reversed) return [node.own, node.ownBefore];
    if (node.depth !== (focus ? 0 : 1)) return [0, 0];
    return this.tallies().map(({self}) => self[node.name]);
  }
}
