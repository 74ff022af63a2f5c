// Turns a state into trees and figures, and works out again only what a change touches.
import {Activity} from './activity.js';
import {Calls, Lane} from './calls.js';
import {Chart} from './chart.js';
import {NOISE_COLOR, changeColor, largestChange, nameColor} from './color.js';
import {WeightFormat} from './format.js';
import {tallyFunctions} from './functions.js';
import {numberLanes} from './labels.js';
import {Memo} from './memo.js';
import {functionName, shownName} from './names.js';
import {isNoise} from './noise.js';
import {NameFinder} from './query.js';
import {framesThrough, reshape} from './reshape.js';
import {weighHits} from './search.js';
import {Selection} from './selection.js';
import {followSteps, initialState, nameOfStep, rowSpanOf, stepsTo} from './state.js';
import {CallTree} from './tree.js';
import {unrollChart} from './unroll.js';

/**
 * @typedef {import('./state.js').State} State
 * @typedef {import('./tree.js').TreeNode} TreeNode
 */

/** @param {CallTree} tree */
export function sideOf(tree) {
  return tree.shape.reversed ? 'callers' : 'callees';
}

/** Where noise is known, the strongest colour takes a change of this share, however small the largest is. */
const LEAST_FULL_CHANGE = 1 / 20;
const LANE_COLOR = 0x6f6a62;
/** The members of the state that a link may ask for in vain. */
const CHOICES = /** @type {const} */ (['start', 'end', 'diffStart', 'diffEnd', 'where', 'groupBy']);

export class Scene extends Memo {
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
  /** @type {{keep: number[], drop: number[], hide: number[], fold: boolean}} */
  filters = {keep: [], drop: [], hide: [], fold: false};
  /** @type {Chart | null} What is drawn in place of the tree, when timed samples are in the order of time. */
  chart = null;

  /**
   * @param {import('./profile.js').Profile} profile
   * @param {import('./profile.js').Settings} settings
   */
  constructor(profile, settings) {
    super();
    this.profile = profile;
    this.settings = settings;
    this.chosen = new Selection(profile, settings);
    this.activity = new Activity(this);
    this.frames = this.chosen.frames;
    this.initial = initialState(this.chosen, settings);
    this.state = this.initial;
  }

  get isDiff() {
    return this.frames.self.length > 1;
  }

  get format() {
    const {measure, addedDecimals} = this.chosen;
    return this.cached('format', [measure, addedDecimals], () =>
      new WeightFormat(measure.decimals + addedDecimals, measure));
  }

  /**
   * Shows a state, once `chosen.loading` has nothing to wait for. `this.state` is then the part of it that this
   * profile can honour.
   * @param {State} wanted
   */
  show(wanted) {
    const state = (this.state = {...wanted, ...this.chosen.choose(wanted)});
    this.frames = this.chosen.frames;
    state.before &&= this.isDiff;
    this.missing = CHOICES.flatMap((key) => [wanted[key]].flat().filter((text) => ![state[key]].flat().includes(text)));
    if (!this.chosen.has(wanted.event)) this.missing.push(wanted.event);
    this.#applyFilters();
    this.#narrowFocus();
    const inputs = [this.frames, state.focus, state.reverse, state.before, this.order];
    this.trees = this.cached('trees', inputs, () => (state.focus ? [false, true] : [state.reverse]).map((reversed) =>
      this.#plantTree(this.idOf(state.focus), reversed)));
    this.chart = this.order === 'time' && this.#hasClockChart(state) ? this.#makeChart() : null;
    // A chart's zoom is its range. The tree's is kept for when that is back.
    const zoom = this.chart ? this.trees[0].root : this.#reach(this.follow(state.zoom));
    this.zooms = zoom.parent ? [zoom] : this.trees.map((tree) => tree.root);
    if (!this.chart) state.zoom = this.#restate(state.zoom, zoom);
    this.#findSelection();
  }

  /**
   * A name's number, or 0 if there is no such name.
   * @param {string} name
   */
  idOf(name) {
    return Math.max(0, name ? this.profile.names.indexOf(name, 1) : 0);
  }

  #applyFilters() {
    const {state, chosen} = this;
    const {functionOf} = this.profile;
    state.focus = functionName(state.focus);
    const named = [...state.keep, ...state.drop, ...state.hide, state.focus];
    this.missing.push(...named.filter((name) => name && !this.idOf(functionName(name))));
    const [keep, drop, hide] = /** @type {const} */ (['keep', 'drop', 'hide']).map((filter) =>
      (state[filter] = [...new Set(state[filter].map(functionName))].filter((name) => this.idOf(name)))
        .map((name) => this.idOf(name)));
    if (state.focus && (!this.idOf(state.focus) || [...state.hide, ...state.drop].includes(state.focus))) {
      Object.assign(state, {focus: '', zoom: state.within, select: []});
    }
    this.filters = {keep, drop, hide, fold: state.fold};
    const unfocused = {...state, focus: ''};
    this.frames = this.#orderOf(unfocused) === 'time' && !this.#hasClockChart(unfocused)
      ? this.#unrolled()
      : this.cached('frames', [chosen.frames, JSON.stringify(this.filters)], () => {
        const kept = keep.length + drop.length ? chosen.weigh(this.activity.filter) : chosen.frames;
        return reshape(kept, this.filters, functionOf);
      });
  }

  /** The frames of a chart that has no clock. */
  #unrolled() {
    const {activity: {skeleton, sources}, column, state: {reverse}} = this;
    return this.cached('unrolled', [skeleton, sources], () =>
      unrollChart(skeleton, sources, column, numberLanes(this.profile.labelSets).numberOf, reverse));
  }

  #makeChart() {
    const {activity: {skeleton, sources: [source]}, chosen: {metric, shownRange}} = this;
    const calls = this.cached('calls', [skeleton, source], () =>
      new Calls(this.profile, metric.head, skeleton, source, this.trees[0].root));
    return this.cached('chart', [calls, shownRange.from, shownRange.to], () => new Chart(calls, shownRange));
  }

  /**
   * The steps to the node that some steps led to. Where calls are merged, these still say which call was meant.
   * @param {string[]} steps
   * @param {TreeNode} node
   */
  #restate(steps, node) {
    const found = this.stepsOf(node);
    return rowSpanOf(steps) && steps.map(nameOfStep).join('\n') === found.join('\n') ? steps : found;
  }

  /**
   * @param {number} focus
   * @param {boolean} reversed
   */
  #plantTree(focus, reversed, order = this.order) {
    const {names, functionOf} = this.profile;
    const inward = reversed !== !!this.frames.reversed;
    return new CallTree(this.frames, inward, {names, functionOf, focus, reversed, column: this.column, order});
  }

  /** Leaves only the stacks through the zoom from which the focus was entered. */
  #narrowFocus() {
    const {state} = this;
    this.within = undefined;
    if (state.focus && state.within.length) {
      const order = this.#orderOf({...state, focus: ''});
      const tree = this.cached('outerTree', [this.frames, state.reverse, state.before, order], () =>
        this.#plantTree(0, state.reverse, order));
      const node = this.#reach(this.#followFrom(tree.root, state.within));
      if (node.parent) {
        this.within = node;
        this.frames = this.cached('within', [node], () => framesThrough(node));
      }
    }
    state.within = this.within ? stepsTo(this.within) : [];
  }

  /** The selection lasts for as long as its frame is there. */
  #findSelection() {
    const {state} = this;
    const lane = this.chart?.laneOf(rowSpanOf(state.select) ?? []);
    const node = this.#reach(lane ? this.#followFrom(lane, state.select) : this.follow(state.select));
    const isThere = node.parent && this.profile.names[node.name] === nameOfStep(state.select.at(-1) ?? '');
    this.selection = isThere && node !== this.zooms[0] ? node : null;
    state.select = this.selection ? this.#restate(state.select, node) : [];
  }

  /**
   * Notes where a path gave out.
   * @param {{node: TreeNode, missing: string}} end
   */
  #reach({node, missing}) {
    if (missing) this.missing.push(missing);
    return node;
  }

  /**
   * The opposite of `stepsOf`.
   * @param {string[]} steps
   */
  follow(steps) {
    if (!this.state.focus) return this.#followFrom(this.trees[0].root, steps);
    return this.#followFrom(this.trees[+(steps[0] === 'callers')].root, steps.slice(1));
  }

  /**
   * @param {TreeNode} root
   * @param {string[]} steps
   */
  #followFrom(root, steps) {
    const {hide, fold} = this.state;
    return followSteps(root, steps, (name, at) => hide.includes(functionName(name))
      || (fold && at.name > 0 && functionName(name) === functionName(this.profile.names[at.name])));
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
   * Whether the samples can be drawn along the recording's clock.
   * @param {State} state
   */
  #hasClockChart({reverse, focus}) {
    return this.chosen.isTimed && !reverse && !focus && !this.isDiff;
  }

  /**
   * Without a clock, only a chart's own samples, direction and widths have an order in time.
   * @param {State} state
   */
  #orderOf(state) {
    const {order, reverse, focus, before} = state;
    const {initial, chosen: {metric, range, baseline}} = this;
    const isAsStored = reverse === initial.reverse && before === initial.before && !focus && !range && !baseline;
    const hasTime = this.#hasClockChart(state) || (metric.head.ordered && isAsStored);
    return order === 'name' || (order === 'time' && hasTime) ? order : 'width';
  }

  get hasTime() {
    return this.#orderOf({...this.state, order: 'time'}) === 'time';
  }

  get order() {
    return this.#orderOf(this.state);
  }

  /** The weight that --total gave the graph's width, which holds for the first view's samples only. */
  get givenTotal() {
    return this.chosen.isFirst ? this.settings.total : 0;
  }

  /** What "of all" is a share of: --total or all that is selected, whatever the live filters have left. */
  whole(column = this.column) {
    return Math.max(this.givenTotal, this.chosen.frames.total[column][0]);
  }

  /**
   * The weight that the graph's width stands for.
   * @param {TreeNode} zoom
   */
  widthOf(zoom) {
    return this.givenTotal && !zoom.name ? this.whole() : zoom.weight;
  }

  /** @param {CallTree} tree */
  growsUp(tree) {
    return !this.chart && this.state.icicle === (tree === this.trees[1]);
  }

  /** @param {number} name */
  label(name) {
    return shownName(this.profile.names[name]);
  }

  /** What the search has found; null without a search. */
  get found() {
    const {search, searchAs, matchCase} = this.state;
    const {functionOf, names} = this.profile;
    const finder = this.cached('finder', [names.length], () => new NameFinder(names, functionOf));
    return this.cached('found', [finder, search, searchAs, matchCase], () => finder.find(this.state));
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
    const {functionOf} = this.profile;
    return this.cached(node ? 'zoomTally' : 'tally', [this.frames, node, functionOf.length], () =>
      tallyFunctions(functionOf, node ? framesThrough(node) : this.frames));
  }

  /**
   * The margins of those, where noise is known.
   * @param {TreeNode} [node]
   */
  margins(node) {
    const tallies = this.tallies(node);
    return this.cached(node ? 'zoomMargins' : 'margins', [tallies], () =>
      this.chosen.noise?.ofFunctions(this.profile.functionOf, node ? framesThrough(node) : this.frames, tallies));
  }

  /**
   * A function's weight in each column and, where noise is known, its margin.
   * @param {number} name
   * @param {'self' | 'total'} key
   * @param {TreeNode} [node]
   */
  functionWeights(name, key, node) {
    const margins = this.margins(node);
    return [...this.tallies(node), ...(margins ? [margins] : [])].map((tally) => tally[key][name]);
  }

  /**
   * The same for a node's total.
   * @param {TreeNode} node
   */
  totalOf(node) {
    const {noise} = this.chosen;
    return noise ? [node.total, node.totalBefore, noise.ofTotal(node)] : [node.total, node.totalBefore];
  }

  /**
   * The same for a node's self weight. In a reversed tree only the first function has any. The function between
   * its callers and callees has all of its own, that of its calls to itself too.
   * @param {TreeNode} node
   */
  selfOf(node) {
    const {reversed, focus} = node.tree.shape;
    const {noise} = this.chosen;
    if (focus && !node.parent) return this.functionWeights(focus, 'self');
    if (!reversed) return noise ? [node.own, node.ownBefore, noise.ofOwn(node)] : [node.own, node.ownBefore];
    if (node.depth === 1 && !focus) return this.totalOf(node);
    return noise ? [0, 0, 0] : [0, 0];
  }

  /** What a differential's changes are shares of. */
  get wholeBefore() {
    const [after, before] = this.chosen.frames.total;
    return before[0] || after[0];
  }

  /**
   * A box's colour: by name, or in a differential by the change in its self weight.
   * @param {TreeNode} node
   */
  fill(node) {
    if (node instanceof Lane) return LANE_COLOR;
    if (!this.isDiff) return nameColor(this.profile, node.name);
    const change = this.selfOf(node);
    if (isNoise(change)) return NOISE_COLOR;
    const [after, before] = change;
    const {reversed, focus} = node.tree.shape;
    return changeColor(after - before, this.#changeScale(reversed || focus > 0));
  }

  /**
   * The change that gets the strongest colour. Zooms and filters leave it alone, so that a shade keeps its meaning.
   * @param {boolean} merged Whether a box may hold all of a function's self weight.
   */
  #changeScale(merged) {
    const {frames} = this.chosen;
    return this.cached('changeScale', [frames, merged], () => {
      const columns = merged ? tallyFunctions(this.profile.functionOf, frames).map(({self}) => self) : frames.self;
      const least = this.chosen.noise ? this.wholeBefore * LEAST_FULL_CHANGE : 10 ** this.format.decimals;
      return largestChange(columns, least);
    });
  }
}
