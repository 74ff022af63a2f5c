// Finds names, and the nodes that carry them.
import {shownName} from './profile.js';

/**
 * @typedef {import('./tree.js').TreeNode} TreeNode
 * @typedef {import('./tree.js').Matcher} Matcher
 * @typedef {(frame: number, column: number) => number} HitWeigher The weight with a hit at a frame or under it.
 */

/**
 * @param {string} query A regular expression; one that is not valid is taken literally.
 * @param {boolean} matchCase
 */
function compileQuery(query, matchCase) {
  const flags = matchCase ? '' : 'i';
  try {
    return new RegExp(query, flags);
  } catch {
    return new RegExp(query.replace(/[^\w\s]/g, '\\$&'), flags);
  }
}

/**
 * A flag for each name. The root is not a function, so it never matches.
 * @param {string[]} names
 * @param {string} query
 * @param {boolean} matchCase
 */
export function findNames(names, query, matchCase) {
  const pattern = compileQuery(query, matchCase);
  const hits = new Uint8Array(names.length);
  for (let name = 1; name < names.length; name++) {
    const text = shownName(names[name]);
    // A pasted name such as `read(int)` is a valid expression, but one that does not match itself.
    hits[name] = +(text === query || pattern.test(text));
  }
  return hits;
}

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
    let countedUntil = 0;
    for (let at = lowerBound(found, frame); found[at] < end[frame]; at++) {
      if (found[at] < countedUntil) continue;
      weight += total[column][found[at]];
      countedUntil = end[found[at]];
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
