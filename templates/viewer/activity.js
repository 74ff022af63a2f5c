// The rows behind what a scene shows, over the whole recording: when the selected frame and the matches ran, and
// on which lines a function spent its time.
import {translate} from './frames.js';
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
      const frames = reshape({...tree, self: [], total: []}, {keep: [], drop: [], hide, fold}, functionOf);
      return {tree: frames, frameOf: frames.moved ? translate(frameOf, frames.moved) : frameOf};
    });
  }

  /**
   * Leaves out the rows that Keep only and Drop do.
   * @param {Source} source
   */
  filter(source) {
    const {tree, frameOf} = this.scene.chosen.skeleton;
    const {filters: {keep, drop}, profile: {functionOf}} = this.scene;
    if (!keep.length && !drop.length) return source;
    const flags = this.cached('kept', [tree, keep.join(), drop.join()], () => {
      const ones = [new Float64Array(tree.name.length).fill(1)];
      return reshape({...tree, self: ones, total: ones}, {keep, drop, hide: [], fold: false}, functionOf).self[0];
    });
    return narrow(source, frameOf, flags);
  }

  /** The rows that the label filters and the live filters leave, for each stored column. */
  get sources() {
    const {chosen: {sources, skeleton}, filters: {keep, drop}} = this.scene;
    return this.cached('sources', [sources, skeleton, keep.join(), drop.join()], () =>
      sources.map((source) => this.filter(source)));
  }

  /**
   * Those of them that have a match in their stack.
   * @param {Uint8Array} hits
   */
  matching(hits) {
    const {sources: [source], skeleton} = this;
    return this.cached('matching', [source, skeleton, hits], () => {
      const {name, parent} = skeleton.tree;
      const hasHit = new Uint8Array(name.length);
      for (let frame = 1; frame < name.length; frame++) hasHit[frame] = hasHit[parent[frame]] || hits[name[frame]];
      return narrow(source, skeleton.frameOf, hasHit);
    });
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
    const whole = this.cached('whole', [allTime, JSON.stringify(scene.filters)], () =>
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
