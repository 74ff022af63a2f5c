// The frames of a profile, as flat arrays in depth-first order. Frame 0 is the root.

/**
 * @typedef {object} Frames
 * @property {Int32Array} name
 * @property {Int32Array} parent
 * @property {Int32Array} end The index after the frame's last descendant.
 * @property {Float64Array[]} self One array for each weight column.
 * @property {Float64Array[]} total
 * @property {Float64Array} [gap] In a chart, the parent's self weight just before the frame.
 * @property {Float64Array} [start] In a chart, where the frame begins.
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

/** @param {Int32Array} parent */
function subtreeEnds(parent) {
  // An entry holds its subtree's size until the loop reaches it.
  const end = new Int32Array(parent.length).fill(1);
  for (let frame = parent.length - 1; frame > 0; frame--) {
    end[parent[frame]] += end[frame];
    end[frame] += frame;
  }
  return end;
}

/**
 * @param {Frames} frames
 * @param {Float64Array} gap
 */
function chartStarts({parent, self, total}, gap) {
  const start = new Float64Array(parent.length);
  const filled = new Float64Array(parent.length);
  for (let frame = 1; frame < parent.length; frame++) {
    const caller = parent[frame];
    // A filter that takes a frame's self weight closes the gaps between its children.
    start[frame] = filled[frame] = filled[caller] + (self[0][caller] && gap[frame]);
    filled[caller] = start[frame] + total[0][frame];
  }
  return start;
}

/**
 * Works out everything that follows from the frames' parents and self weights.
 * @param {Int32Array} name
 * @param {Int32Array} parent
 * @param {Float64Array[]} self
 * @param {Float64Array} [gap]
 */
export function makeFrames(name, parent, self, gap) {
  const total = self.map((weights) => accumulate(weights.slice(), parent));
  /** @type {Frames} */
  const frames = {name, parent, end: subtreeEnds(parent), self, total, gap};
  frames.start = gap && chartStarts(frames, gap);
  return frames;
}
