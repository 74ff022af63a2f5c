// Goes from stack to stack of a tree, and builds another tree from stacks. A step costs only the frames in which two
// stacks differ, so deep stacks with much in common are cheap.
import {makeTree} from './frames.js';

/** @typedef {import('./frames.js').Tree} Tree */

/** @param {Tree} tree */
export function frameDepths({parent}) {
  const depths = new Int32Array(parent.length);
  for (let frame = 1; frame < parent.length; frame++) depths[frame] = depths[parent[frame]] + 1;
  return depths;
}

/** Holds one stack. Its arrays go by depth, so the root is at 0. */
export class StackCursor {
  depth = 0;

  /** @param {Tree} tree */
  constructor(tree) {
    this.tree = tree;
    this.depths = frameDepths(tree);
    let deepest = 0;
    for (let frame = 0; frame < this.depths.length; frame++) deepest = Math.max(deepest, this.depths[frame]);
    this.frames = new Int32Array(deepest + 1);
    this.names = new Int32Array(deepest + 1);
  }

  /**
   * Takes the stack that ends in a frame. Returns the depth to which it has the names of the stack before.
   * @param {number} leaf
   */
  moveTo(leaf) {
    const {frames, names} = this;
    const {name, parent} = this.tree;
    const depthBefore = this.depth;
    this.depth = this.depths[leaf];
    let shared = Math.min(depthBefore, this.depth);
    for (let depth = this.depth, frame = leaf; depth > depthBefore || frames[depth] !== frame; depth--) {
      if (depth <= shared && names[depth] !== name[frame]) shared = depth - 1;
      frames[depth] = frame;
      names[depth] = name[frame];
      frame = parent[frame];
    }
    return shared;
  }
}

/** The same for stacks read from the leaf to the root, which have no frames in common to skip. */
export class ReversedCursor extends StackCursor {
  /** @param {number} leaf */
  moveTo(leaf) {
    const {names} = this;
    const {name, parent} = this.tree;
    let shared = Math.min(this.depth, this.depths[leaf]);
    this.depth = this.depths[leaf];
    for (let depth = 1, frame = leaf; frame; depth++, frame = parent[frame]) {
      if (depth <= shared && names[depth] !== name[frame]) shared = depth - 1;
      names[depth] = name[frame];
    }
    return shared;
  }
}

/** @param {Int32Array} array */
function doubled(array) {
  const larger = new Int32Array(2 * array.length);
  larger.set(array);
  return larger;
}

export class TreeBuilder {
  name = new Int32Array(1024);
  parent = new Int32Array(1024);
  count = 1;
  /** The frames of the latest stack, by depth. */
  open = [0];

  /**
   * Adds a frame to the latest stack, in place of those at that depth and beyond.
   * @param {number} depth
   * @param {number} name
   */
  add(depth, name) {
    if (this.count === this.name.length) [this.name, this.parent] = [doubled(this.name), doubled(this.parent)];
    this.name[this.count] = name;
    this.parent[this.count] = this.open[depth - 1];
    this.open[depth] = this.count++;
  }

  /**
   * Adds the frames of a cursor's stack that lie beyond those it shares, and returns the last.
   * @param {StackCursor} cursor
   * @param {number} shared
   * @param {number} base The depth of the frame that the stack stands on.
   */
  addStack(cursor, shared, base = 0) {
    for (let depth = shared + 1; depth <= cursor.depth; depth++) this.add(base + depth, cursor.names[depth]);
    return this.open[base + cursor.depth];
  }

  finish() {
    return makeTree(this.name.subarray(0, this.count), this.parent.subarray(0, this.count));
  }
}
