// The live filters. Siblings that become equal stay apart here: a CallTree merges those that come into view.
import {makeFrames, pruneTree, translate} from './frames.js';

/** @typedef {import('./frames.js').Frames} Frames */

/**
 * New frames, with each column of weights or of evidence changed in one way.
 * @param {Frames} frames
 * @param {import('./frames.js').Tree} tree
 * @param {(column: Float64Array) => Float64Array} change
 * @returns {Frames}
 */
function changeColumns({self, evidence}, tree, change) {
  return {...makeFrames(tree, self.map(change)), evidence: evidence?.map(change)};
}

/**
 * Keeps either the stacks that have a frame of this function, or the others.
 * @param {Frames} frames
 * @param {number} wanted
 * @param {boolean} keep
 * @param {number[]} functionOf
 */
function selectStacks(frames, wanted, keep, functionOf) {
  const {name, end} = frames;
  const found = outermostFrames(translate(name, functionOf), end, wanted);
  return changeColumns(frames, frames, (weights) => {
    const kept = keep ? new Float64Array(name.length) : weights.slice();
    for (const frame of found) {
      if (keep) kept.set(weights.subarray(frame, end[frame]), frame);
      else kept.fill(0, frame, end[frame]);
    }
    return kept;
  });
}

/**
 * Keeps the stacks that pass through a node.
 * @param {import('./tree.js').TreeNode} node
 */
export function framesThrough({tree: {frames, walk}, from, to}) {
  const kept = changeColumns(frames, frames, (weights) => {
    const own = new Float64Array(weights.length);
    for (const member of walk.members.subarray(from, to)) {
      const [first, end] = walk.stacksOf(member);
      for (let frame = first; frame < end; frame++) own[frame] = weights[frame];
    }
    return own;
  });
  return {...kept, reversed: frames.reversed};
}

/**
 * The frames of a name that have no ancestor of that name.
 * @param {Int32Array} name
 * @param {Int32Array} end
 * @param {number} wanted
 */
export function outermostFrames(name, end, wanted) {
  const found = [];
  for (let at = name.indexOf(wanted, 1); at > 0; at = name.indexOf(wanted, end[at])) found.push(at);
  return found;
}

/**
 * Takes frames out, and leaves their children and self weight to the nearest ancestor that stays.
 * @param {Frames} frames
 * @param {number[]} hidden
 * @param {boolean} fold Whether a frame goes when that ancestor is of the same function.
 * @param {number[]} functionOf
 * @returns {Frames}
 */
function removeFrames(frames, hidden, fold, functionOf) {
  const name = translate(frames.name, functionOf);
  const {tree, moved} = pruneTree(frames, (frame, callerName) =>
    !hidden.includes(name[frame]) && !(fold && name[frame] === functionOf[callerName]));
  const pruned = changeColumns(frames, tree, (weights) => {
    const merged = new Float64Array(tree.name.length);
    for (let frame = 0; frame < moved.length; frame++) merged[moved[frame]] += weights[frame];
    return merged;
  });
  return {...pruned, moved};
}

/**
 * Applies the filters in the order of --include, --exclude, --hide and --fold-recursion.
 * @param {Frames} frames
 * @param {{keep: number[], drop: number[], hide: number[], fold: boolean}} filters
 * @param {number[]} functionOf
 */
export function reshape(frames, {keep, drop, hide, fold}, functionOf) {
  for (const name of keep) frames = selectStacks(frames, name, true, functionOf);
  for (const name of drop) frames = selectStacks(frames, name, false, functionOf);
  return hide.length || fold ? removeFrames(frames, hide, fold, functionOf) : frames;
}
