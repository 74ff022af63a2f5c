// The trees that the viewer shows. A node stands for a group of frames or of stacks, and is split into
// children only when someone looks, so reversing a million frames costs what is in view.
import {translate} from './frames.js';
import {walkInward, walkOutward} from './walks.js';

/**
 * @typedef {import('./frames.js').Frames} Frames
 *
 * @typedef {object} Shape
 * @property {string[]} names
 * @property {number} focus The function at the root: 0 for the whole profile.
 * @property {number[]} [functionOf] For each name, with a focus.
 * @property {boolean} reversed Whether a node's children are its callers.
 * @property {number} column The weights that give the widths.
 * @property {string} order `width`, `name` or `time`.
 *
 * @typedef {(node: TreeNode) => number} Matcher The weight under a node that has a hit at it or beyond it.
 */

export class TreeNode {
  /** The first column: the only one, or "after". */
  total = 0;
  totalBefore = 0;
  /** The weight of the stacks that end here. In a reversed tree that is not self time. */
  own = 0;
  ownBefore = 0;
  /** The weight between the parent's left edge and this node's. */
  offset = 0;
  /** The node's range of `tree.walk.members`. */
  from = 0;
  to = 0;
  /** @type {TreeNode[] | null} */
  expanded = null;

  /**
   * @param {CallTree} tree
   * @param {TreeNode | null} parent
   * @param {number} name
   */
  constructor(tree, parent, name) {
    this.tree = tree;
    this.parent = parent;
    this.name = name;
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : 0;
  }

  get weight() {
    return this.tree.shape.column ? this.totalBefore : this.total;
  }

  /** @returns {TreeNode[]} */
  get children() {
    return (this.expanded ??= this.tree.expand(this));
  }

  /** The children by weight, whatever their order in the graph. */
  get heaviestChildren() {
    return [...this.children].sort((a, b) => b.weight - a.weight);
  }

  /**
   * In a chart, the first and the last row of the samples in this call.
   * @returns {number[] | undefined}
   */
  get rowSpan() {
    const {frames, walk, shape} = this.tree;
    return shape.order === 'time' ? frames.rows?.map((rows) => rows[walk.members[this.from]]) : undefined;
  }

  /** The nodes from the root to this one. */
  get path() {
    const path = [];
    for (let node = /** @type {TreeNode | null} */ (this); node; node = node.parent) path.push(node);
    return path.reverse();
  }
}

/**
 * Orders names as their UTF-8 bytes do, which differs from `<` where one has a surrogate pair.
 * @param {string} a
 * @param {string} b
 */
function compareNames(a, b) {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

export class CallTree {
  /**
   * @param {Frames} frames
   * @param {boolean} inward Whether to walk against the direction in which the frames are stored.
   * @param {Shape} shape
   */
  constructor(frames, inward, shape) {
    this.frames = frames;
    this.shape = shape;
    const functions = shape.focus && shape.functionOf ? translate(frames.name, shape.functionOf) : frames.name;
    this.walk = (inward ? walkInward : walkOutward)(frames, shape.focus, functions);
    /** @type {(TreeNode | undefined)[]} The newest node of each name. */
    this.newest = new Array(shape.names.length);
    this.root = new TreeNode(this, null, shape.focus);
    for (const member of this.walk.roots) {
      this.walk.members[this.root.to++] = member;
      this.walk.absorb(this.root, member);
    }
  }

  /**
   * Groups the members beyond a node by name. In time order, each is a call of its own.
   * @param {TreeNode} node
   */
  expand(node) {
    const {walk, frames, newest} = this;
    const start = this.shape.order === 'time' && frames.start;
    const onward = walk.onward(node);
    /** @type {TreeNode[]} */
    const children = [];
    const owners = onward.map((member) => {
      const name = frames.name[walk.frameOf(member)];
      let child = newest[name];
      if (child?.parent !== node || start) {
        children.push((child = newest[name] = new TreeNode(this, node, name)));
        if (start) child.offset = start[member] - start[walk.members[node.from]];
      }
      child.to++;
      walk.absorb(child, member);
      return child;
    });
    let at = walk.allot(node, onward.length);
    for (const child of children) {
      child.from = at;
      at += child.to;
      child.to = child.from;
    }
    for (let index = 0; index < onward.length; index++) walk.members[owners[index].to++] = onward[index];
    return start || children.length < 2 ? children : this.#arrange(children);
  }

  /** @param {TreeNode[]} children */
  #arrange(children) {
    const {names, order} = this.shape;
    children.sort((a, b) => (order === 'width' && b.weight - a.weight) || compareNames(names[a.name], names[b.name]));
    let offset = 0;
    for (const child of children) {
      child.offset = offset;
      offset += child.weight;
    }
    return children;
  }

  /**
   * @param {Uint8Array} hits A flag for each name.
   * @param {import('./search.js').HitWeigher} weigh
   * @returns {Matcher}
   */
  matcher(hits, weigh) {
    const matchedIn = this.walk.matcher(hits, this.shape.column, weigh);
    return (node) => {
      if (hits[node.name]) return node.weight;
      let weight = 0;
      for (let at = node.from; at < node.to; at++) weight += matchedIn(this.walk.members[at], node.depth);
      return weight;
    };
  }
}
