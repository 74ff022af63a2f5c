// The rows behind what a scene shows, over the whole recording: when the selected frame and the matches ran, and
// on which lines a function spent its time.
import {flagStacks, translate} from './frames.js';
import {Memo} from './memo.js';
import {framesThrough, reshape} from './reshape.js';
import {narrow, sumRows} from './rows.js';
import {followSteps, namesTo} from './state.js';
import {CallTree} from './tree.js';

/** @typedef {import('./rows.js').Source} Source */

export class Activity extends Memo {
  /** @param {import('./scene.js').Scene} scene */
  constructor(scene) {
    super();
    this.scene = scene;
  }

  /** The tree that Hide and Fold recursion leave, and where each row ends in it. */
  get skeleton() {
    const {tree, frameOf} = this.scene.chosen.skeleton;
    const {filters: {hide, fold}, profile: {functionOf}} = this.scene;
    return this.cached('skeleton', [frameOf, tree, hide.join(), fold], () => {
      const frames = reshape({...tree, self: [], total: []}, {hide, fold}, functionOf);
      return {tree: frames, frameOf: frames.moved ? translate(frameOf, frames.moved) : frameOf};
    });
  }

  /**
   * For each row, 1 if Keep only or Drop leaves it out. They look at its stack as it is stored too, so that they go
   * on holding once My code or a granularity has taken their functions out of the graph.
   */
  get #leftOut() {
    const {chosen, profile, filters: {keep, drop}} = this.scene;
    const skeletons = [chosen.skeleton, chosen.plainSkeleton];
    return this.cached('leftOut', [...skeletons, keep.join(), drop.join()], () => {
      const flags = new Int32Array(chosen.metric.rows.frame.length);
      [...keep, ...drop].forEach((wanted, index) => {
        const names = profile.functionOf.map((id) => +(id === wanted));
        const [drawn, stored] = skeletons.map(({tree, frameOf}) => translate(frameOf, flagStacks(tree, names)));
        const isKeep = +(index < keep.length);
        for (let row = 0; row < flags.length; row++) flags[row] |= (drawn[row] | stored[row]) ^ isKeep;
      });
      return flags;
    });
  }

  /** @type {import('./selection.js').Filter} */
  filter = (source) => {
    const {keep, drop} = this.scene.filters;
    return keep.length + drop.length ? narrow(source, this.#leftOut, [1, 0]) : source;
  };

  /** The rows that the label filters and the live filters leave, for each stored column. */
  get sources() {
    const {chosen: {sources, skeleton}, filters: {keep, drop}} = this.scene;
    return this.cached('sources', [sources, skeleton, keep.join(), drop.join()], () =>
      sources.map(this.filter));
  }

  /**
   * Those of them that have a match in their stack.
   * @param {Uint8Array} hits
   */
  matching(hits) {
    const {sources: [source], skeleton} = this;
    return this.cached('matching', [source, skeleton, hits], () =>
      narrow(source, skeleton.frameOf, flagStacks(skeleton.tree, hits)));
  }

  /**
   * Those that pass through a node. The node knows only the range, so its twin in the whole recording is asked.
   * @param {import('./tree.js').TreeNode} node
   */
  through(node) {
    const {sources: [source], skeleton, scene} = this;
    const {shape} = node.tree;
    const steps = namesTo(node);
    const {allTime} = scene.chosen;
    const whole = this.cached('whole', [allTime, scene.filters.hide.join(), scene.filters.fold], () =>
      reshape(allTime, scene.filters, scene.profile.functionOf));
    const tree = this.cached('tree', [whole, shape.reversed, shape.focus], () =>
      new CallTree(whole, shape.reversed, {...shape, column: 0, order: 'width'}));
    return this.cached('through', [source, tree, steps.join('\n')], () =>
      narrow(source, skeleton.frameOf, framesThrough(followSteps(tree.root, steps, () => false).node).self[0]));
  }

  /**
   * The lines on which a function was running itself, with their weights in the range, the heaviest first.
   * @param {number} name
   * @returns {[number, number][]}
   */
  hottestLines(name) {
    const {profile, chosen: {metric, range}} = this.scene;
    const [source] = this.sources;
    const byFunction = this.cached('lines', [source, range?.from, range?.to], () => {
      const leafNames = this.cached('leafNames', [metric], () => translate(metric.rows.frame, metric.tree.name));
      /** @type {Map<number, Map<number, number>>} */
      const found = new Map();
      sumRows(source, range, leafNames, profile.head.names).forEach((weight, stored) => {
        const line = weight && profile.originOf(stored).line;
        if (!line) return;
        const owner = profile.functionOf[profile.intern(profile.names[stored])];
        const lines = found.get(owner) ?? new Map();
        found.set(owner, lines.set(line, (lines.get(line) ?? 0) + weight));
      });
      return found;
    });
    return [...(byFunction.get(profile.functionOf[name]) ?? [])].sort((a, b) => b[1] - a[1]);
  }
}
