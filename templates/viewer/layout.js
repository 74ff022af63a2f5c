// Places boxes. A node gets one if it covers the middle of a pixel, so each column of pixels shows a real
// stack, thin frames take their true share of the picture, and the work is bounded by the window's size.

/**
 * @typedef {import('./tree.js').TreeNode} TreeNode
 * @typedef {{node: TreeNode, x: number, width: number}} Box
 */

/**
 * The rows of boxes from the root outward. The zoomed node's ancestors are as wide as it is.
 * @param {TreeNode} zoom
 * @param {number} scale Pixels for a weight of 1.
 * @param {number} rowLimit How many rows to place beyond the zoomed node.
 * @returns {Box[][]}
 */
export function layOut(zoom, scale, rowLimit) {
  if (!zoom.weight) return [];
  const rows = zoom.path.map((node) => [{node, x: 0, width: zoom.weight * scale}]);
  while (rows.length <= zoom.depth + rowLimit) {
    const row = [];
    for (const box of rows[rows.length - 1]) {
      for (const node of box.node.children) {
        const x = box.x + node.offset * scale;
        const width = node.weight * scale;
        if (Math.round(x + width) > Math.round(x)) row.push({node, x, width});
      }
    }
    if (!row.length) break;
    rows.push(row);
  }
  return rows;
}

/**
 * Where a node stands, whether or not it is wide enough to be drawn; null if it is outside the zoom.
 * @param {TreeNode} node
 * @param {TreeNode} zoom
 * @param {number} scale
 * @returns {Box | null}
 */
export function boxOf(node, zoom, scale) {
  if (zoom.path[node.depth] === node) return {node, x: 0, width: zoom.weight * scale};
  const path = node.path;
  if (path[zoom.depth] !== zoom) return null;
  const offset = path.slice(zoom.depth + 1).reduce((sum, step) => sum + step.offset, 0);
  return {node, x: offset * scale, width: node.weight * scale};
}

/**
 * The stretches of the zoom that hold hits, however thin those are or however far out of view.
 * @param {Box[][]} rows
 * @param {TreeNode} zoom
 * @param {Uint8Array} hits
 * @param {import('./tree.js').Matcher} matched
 */
export function hitBoxes(rows, zoom, hits, matched) {
  const found = [];
  const pending = [...(rows[zoom.depth] ?? [])];
  for (let box; (box = pending.pop()); ) {
    const {node, x, width} = box;
    if (hits[node.name] || width < 2 || !node.expanded) {
      if (matched(node)) found.push(box);
      continue;
    }
    const scale = width / node.weight;
    for (const child of node.children) {
      pending.push({node: child, x: x + child.offset * scale, width: child.weight * scale});
    }
  }
  return found;
}
