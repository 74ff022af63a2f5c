// The two ways in which a tree can go through the stored frames.
import {outermostFrames} from './reshape.js';

/**
 * @typedef {import('./frames.js').Frames} Frames
 * @typedef {import('./tree.js').TreeNode} TreeNode
 * @typedef {import('./search.js').HitWeigher} HitWeigher
 * @typedef {(member: number, depth: number) => number} MemberMatcher Its weight with a hit beyond that depth.
 */

/**
 * How a tree moves through the frames. A member is a number whose meaning is up to the walk.
 * @typedef {object} Walk
 * @property {Int32Array} members
 * @property {number[]} roots
 * @property {(node: TreeNode) => number[]} onward The members that make up a node's children.
 * @property {(node: TreeNode, count: number) => number} allot Where in `members` those go.
 * @property {(member: number) => number} frameOf
 * @property {(node: TreeNode, member: number) => void} absorb Adds a member's weights to its node.
 * @property {(member: number) => [number, number]} stacksOf The range of frames whose self weights it stands for.
 * @property {(hits: Uint8Array, column: number, weigh: HitWeigher) => MemberMatcher} matcher
 */

/**
 * From the stored root to the leaves. A member is a frame.
 * @param {Frames} frames
 * @param {number} focus
 * @param {Int32Array} functions Each frame's.
 * @returns {Walk}
 */
export function walkOutward({name, end, self, total}, focus, functions) {
  const members = new Int32Array(name.length);
  const roots = focus ? outermostFrames(functions, end, focus) : [0];
  let used = roots.length;
  return {
    members,
    roots,
    onward(node) {
      const found = [];
      for (let at = node.from; at < node.to; at++) {
        for (let child = members[at] + 1; child < end[members[at]]; child = end[child]) {
          if (total[0][child] || total[1]?.[child]) found.push(child);
        }
      }
      return found;
    },
    allot: (node, count) => (used += count) - count,
    frameOf: (frame) => frame,
    absorb(node, frame) {
      node.total += total[0][frame];
      node.own += self[0][frame];
      if (self.length < 2) return;
      node.totalBefore += total[1][frame];
      node.ownBefore += self[1][frame];
    },
    stacksOf: (frame) => [frame, end[frame]],
    matcher: (hits, column, weigh) => (frame) => weigh(frame, column),
  };
}

/**
 * Each stack's leaf, and the frame at which its walk begins: the leaf, or the last frame named `focus`.
 * @param {Frames} frames
 * @param {number} focus
 */
function findStacks({name, parent, self}, focus) {
  const leaves = [];
  const origins = [];
  const lastFocus = new Int32Array(focus && name.length);
  for (let frame = 0; frame < name.length; frame++) {
    if (focus) lastFocus[frame] = name[frame] === focus ? frame : lastFocus[parent[frame]];
    if ((self[0][frame] || self[1]?.[frame]) && (!focus || lastFocus[frame])) {
      leaves.push(frame);
      origins.push(focus ? lastFocus[frame] : frame);
    }
  }
  return [leaves, origins];
}

/**
 * From the stored leaves to the root. A member is a stack, and a node's children share out its range.
 * @param {Frames} frames
 * @param {number} focus
 * @param {Int32Array} functions Each frame's.
 * @returns {Walk}
 */
export function walkInward(frames, focus, functions) {
  const {name, parent, self} = frames;
  const [leaves, origins] = findStacks({...frames, name: functions}, focus);
  const members = new Int32Array(leaves.length);
  // The frame that each stack comes to next; 0 once it has ended.
  const next = Int32Array.from(origins);
  return {
    members,
    roots: leaves.map((leaf, stack) => stack),
    onward(node) {
      const found = [];
      for (let at = node.from, ended = at; at < node.to; at++) {
        if (next[members[at]]) found.push(members[at]);
        else members[ended++] = members[at];
      }
      return found;
    },
    allot: (node, count) => node.to - count,
    frameOf: (stack) => next[stack],
    absorb(node, stack) {
      const after = self[0][leaves[stack]];
      const before = self.length < 2 ? 0 : self[1][leaves[stack]];
      if (node.name) next[stack] = parent[next[stack]];
      node.total += after;
      node.totalBefore += before;
      if (next[stack]) return;
      node.own += after;
      node.ownBefore += before;
    },
    stacksOf: (stack) => [leaves[stack], leaves[stack] + 1],
    matcher(hits, column) {
      // How many frames, from each one rootward, it takes to cover the last hit.
      const reach = new Int32Array(name.length);
      for (let frame = 1; frame < name.length; frame++) {
        reach[frame] = reach[parent[frame]] ? reach[parent[frame]] + 1 : hits[name[frame]];
      }
      return (stack, depth) => (reach[origins[stack]] > depth + Math.sign(focus) ? self[column][leaves[stack]] : 0);
    },
  };
}
