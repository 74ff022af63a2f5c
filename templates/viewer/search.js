// Finds and weighs the nodes whose names a search has hit.

/**
 * @typedef {import('./tree.js').TreeNode} TreeNode
 * @typedef {import('./tree.js').Matcher} Matcher
 * @typedef {(frame: number, column: number) => number} HitWeigher The weight with a hit at a frame or under it.
 */

/** Counting matches means splitting every node on the way to them, so it stops after this many. */
const MOST_NODES_COUNTED = 500000;

/**
 * The index of the first entry that is not less than a value.
 * @param {number[]} sorted
 * @param {number} value
 */
function lowerBound(sorted, value) {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Goes over the frames once; after that, weighing a subtree costs only its hits.
 * @param {import('./frames.js').Frames} frames
 * @param {Uint8Array} hits
 * @returns {HitWeigher}
 */
export function weighHits({name, end, total}, hits) {
  /** @type {number[]} */
  const found = [];
  for (let frame = 1; frame < name.length; frame++) if (hits[name[frame]]) found.push(frame);
  return (frame, column) => {
    let weight = 0;
    for (let at = lowerBound(found, frame); found[at] < end[frame]; ) {
      weight += total[column][found[at]];
      // The hits under this one are counted with it.
      const after = end[found[at++]];
      if (found[at] < after) at = lowerBound(found, after);
    }
    return weight;
  };
}

/**
 * The hit after or before a node, depth first, or null at the tree's end.
 * @param {TreeNode} from
 * @param {number} step 1 or -1.
 * @param {Uint8Array} hits
 * @param {Matcher} matched
 * @param {boolean} enter Whether to begin with `from` and all that is under it.
 * @returns {TreeNode | null}
 */
export function adjacentHit(from, step, hits, matched, enter) {
  /** @type {(nodes: TreeNode[]) => TreeNode | undefined} */
  const firstWithHit = (nodes) => (step > 0 ? nodes.find(matched) : nodes.findLast(matched));
  /** @param {TreeNode} node */
  const descend = (node) => {
    while (step < 0 || !hits[node.name]) {
      const child = firstWithHit(node.children);
      if (!child) break;
      node = child;
    }
    return node;
  };
  const inner = firstWithHit(enter ? [from] : step > 0 ? from.children : []);
  if (inner) return descend(inner);
  for (let node = from; node.parent; node = node.parent) {
    const siblings = node.parent.children;
    const index = siblings.indexOf(node);
    const sibling = firstWithHit(step > 0 ? siblings.slice(index + 1) : siblings.slice(0, index));
    if (sibling) return descend(sibling);
    if (step < 0 && hits[node.parent.name]) return node.parent;
  }
  return null;
}

/**
 * The hits in the order of `adjacentHit`, and whether those are all.
 * @param {import('./tree.js').CallTree[]} trees
 * @param {Uint8Array} hits
 * @param {(tree: import('./tree.js').CallTree) => Matcher} matcherOf
 */
export function listHits(trees, hits, matcherOf) {
  const nodes = [];
  const pending = trees.map((tree) => tree.root).reverse();
  for (let node, count = 0; count < MOST_NODES_COUNTED && (node = pending.pop()); count++) {
    if (hits[node.name]) nodes.push(node);
    for (const child of node.children.filter(matcherOf(node.tree)).reverse()) pending.push(child);
  }
  return {nodes, isWhole: !pending.length};
}
