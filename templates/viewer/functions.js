// Adds up the weight of each function over all its frames.
import {accumulate} from './frames.js';

/**
 * @typedef {import('./frames.js').Frames} Frames
 * @typedef {{self: Float64Array, total: Float64Array}} Tally Weights by name, for one column.
 */

/**
 * @param {import('./profile.js').Head} head
 * @param {Frames} frames
 * @param {Float64Array} own The frames' self weights.
 * @param {Float64Array} weights Their totals.
 * @returns {Tally}
 */
function tally(head, {name, parent, end}, own, weights) {
  const self = new Float64Array(head.names);
  const total = new Float64Array(head.names);
  // A recursive function counts once for each stack: only outside the frames that were counted already.
  const countedUntil = new Int32Array(head.names);
  for (let frame = 1; frame < name.length; frame = weights[frame] ? frame + 1 : end[frame]) {
    const id = name[frame];
    if (!head.reversed) self[id] += own[frame];
    else if (!parent[frame]) self[id] += weights[frame];
    if (frame < countedUntil[id]) continue;
    total[id] += weights[frame];
    countedUntil[id] = end[frame];
  }
  return {self, total};
}

/**
 * A tally for each column, of all the stacks or of those that pass through one node.
 * @param {import('./profile.js').Head} head
 * @param {Frames} frames
 * @param {import('./tree.js').TreeNode} [node]
 */
export function tallyFunctions(head, frames, node) {
  return frames.self.map((self, column) => {
    if (!node) return tally(head, frames, self, frames.total[column]);
    const {members, stacksOf} = node.tree.walk;
    const own = new Float64Array(self.length);
    for (const member of members.subarray(node.from, node.to)) {
      const [from, to] = stacksOf(member);
      for (let frame = from; frame < to; frame++) own[frame] = self[frame];
    }
    return tally(head, frames, own, accumulate(own.slice(), frames.parent));
  });
}

/**
 * The names that have weight, the costliest first. In a differential, the most changed first.
 * @param {Tally[]} tallies
 * @param {'self' | 'total'} key
 * @param {Uint8Array | null} hits If given, the only names wanted.
 */
export function rankFunctions([after, before], key, hits) {
  const size = after[key].map((weight, name) => Math.abs(weight - (before ? before[key][name] : 0)));
  const ranked = [];
  for (let name = 1; name < size.length; name++) {
    if ((after.total[name] || before?.total[name]) && (!hits || hits[name])) ranked.push(name);
  }
  return ranked.sort((a, b) => size[b] - size[a] || after.total[b] - after.total[a]);
}
