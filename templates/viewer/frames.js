// The frames of a profile, as flat arrays in depth-first order. Frame 0 is the root.

/**
 * @typedef {object} Tree
 * @property {Int32Array} name
 * @property {Int32Array} parent
 * @property {Int32Array} end The index after the frame's last descendant.
 *
 * @typedef {object} Weights
 * @property {Float64Array[]} self One array for each weight column.
 * @property {Float64Array[]} total
 * @property {Float64Array[]} [evidence] Of a differential's noise: more columns, which add up as `self` does.
 * @property {Int32Array} [moved] If frames were taken out: where the stacks that ended in each one end now.
 * @property {Float64Array} [start] In a chart, where the frame begins.
 * @property {Int32Array[]} [rows] In a chart, the frame's first row of samples, and its last.
 * @property {boolean} [reversed] In a chart, whether the stacks' leaves are the roots.
 *
 * @typedef {Tree & Weights} Frames
 */

/**
 * Adds each frame's weight to its ancestors', in place. Totals come from additions alone, so one that is
 * under 2^53 is exact even when the root's is not.
 * @param {Float64Array} weights
 * @param {Int32Array} parent
 */
export function accumulate(weights, parent) {
  for (let frame = parent.length - 1; frame > 0; frame--) weights[parent[frame]] += weights[frame];
  return weights;
}

/**
 * @param {Int32Array} name
 * @param {Int32Array} parent
 * @returns {Tree}
 */
export function makeTree(name, parent) {
  // An entry holds its subtree's size until the loop reaches it.
  const end = new Int32Array(parent.length).fill(1);
  for (let frame = parent.length - 1; frame > 0; frame--) {
    end[parent[frame]] += end[frame];
    end[frame] += frame;
  }
  return {name, parent, end};
}

/**
 * @param {Tree} tree
 * @param {Float64Array[]} self
 * @returns {Frames}
 */
export function makeFrames({name, parent, end}, self) {
  return {name, parent, end, self, total: self.map((weights) => accumulate(weights.slice(), parent))};
}

/**
 * Takes frames out, and leaves their children to the nearest ancestor that stays. `moved` gives each frame's new
 * index, or that ancestor's.
 * @param {Tree} tree
 * @param {(frame: number, callerName: number) => boolean} stays
 */
export function pruneTree(tree, stays) {
  const moved = new Int32Array(tree.name.length);
  const name = new Int32Array(moved.length);
  const parent = new Int32Array(moved.length);
  let count = 1;
  for (let frame = 1; frame < moved.length; frame++) {
    const caller = moved[tree.parent[frame]];
    moved[frame] = caller;
    if (!stays(frame, name[caller])) continue;
    name[count] = tree.name[frame];
    parent[count] = caller;
    moved[frame] = count++;
  }
  return {tree: makeTree(name.subarray(0, count), parent.subarray(0, count)), moved};
}

/**
 * A flag for each frame: whether it or one of its callers has a name that is flagged.
 * @param {Tree} tree
 * @param {ArrayLike<number>} flags One for each name.
 */
export function flagStacks({name, parent}, flags) {
  const found = new Uint8Array(name.length);
  for (let frame = 1; frame < name.length; frame++) found[frame] = found[parent[frame]] || flags[name[frame]];
  return found;
}

/**
 * Looks each of the indexes up in a table.
 * @param {Int32Array} indexes
 * @param {ArrayLike<number>} table
 */
export function translate(indexes, table) {
  const found = new Int32Array(indexes.length);
  for (let at = 0; at < found.length; at++) found[at] = table[indexes[at]];
  return found;
}

/**
 * The numbers from 0 on, in the order of their keys. Those with equal keys keep their order.
 * @param {Int32Array} keys
 * @param {number} limit Above every key.
 */
export function orderBy(keys, limit) {
  const next = new Int32Array(limit + 1);
  for (let at = 0; at < keys.length; at++) next[keys[at] + 1]++;
  for (let key = 1; key < limit; key++) next[key] += next[key - 1];
  const order = new Int32Array(keys.length);
  for (let at = 0; at < keys.length; at++) order[next[keys[at]]++] = at;
  return order;
}
