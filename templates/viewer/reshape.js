// The live filters that change frames. Siblings that become equal stay apart here: a CallTree merges those that
// come into view.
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
 * @param {{hide: number[], fold: boolean}} filters With `fold`, a frame goes if that ancestor is of its function.
 * @param {number[]} functionOf
 * @returns {Frames}
 */
export function reshape(frames, {hide, fold}, functionOf) {
  if (!hide.length && !fold) return frames;
  const name = translate(frames.name, functionOf);
  const {tree, moved} = pruneTree(frames, (frame, callerName) =>
    !hide.includes(name[frame]) && !(fold && name[frame] === functionOf[callerName]));
  const pruned = changeColumns(frames, tree, (weights) => {
    const merged = new Float64Array(tree.name.length);
    for (let frame = 0; frame < moved.length; frame++) merged[moved[frame]] += weights[frame];
    return merged;
  });
  return {...pruned, moved};
}
