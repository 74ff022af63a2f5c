// The title and the notes above the graph. flamec words them for the first view; here they follow the view.
import {formatShare, groupDigits, signOf} from './format.js';
import {fitLabel} from './label.js';

/**
 * @typedef {import('./scene.js').Scene} Scene
 * @typedef {import('./tree.js').TreeNode} TreeNode
 */

/** The lines of src/write/captions.c that describe one view of a differential. */
const DIFFERENTIAL_CAPTION = /^(Before: |(Added|Removed), so without width here: )/;
const PLACES_NAMED = 3;
const NAME_COLUMNS = 40;
/** Finding what has no width means splitting every node, which a large tree is spared. */
const MOST_NODES_SEARCHED = 20000;

/**
 * @param {string} order
 * @param {boolean} icicle
 */
function kindOfGraph(order, icicle) {
  return order === 'time' ? 'Flame Chart' : icicle ? 'Icicle Graph' : 'Flame Graph';
}

/**
 * A title that names the kind of graph names the kind that is shown.
 * @param {Scene} scene
 */
export function titleOf({settings, initial, state, order}) {
  const firstKind = new RegExp(`^${kindOfGraph(initial.order, initial.icicle)}(?=: |$)`);
  return settings.title.replace(firstKind, kindOfGraph(order, state.icicle));
}

/**
 * The outermost nodes that only the other side of a differential has, heaviest first; null if there are too many
 * nodes to tell.
 * @param {TreeNode} root
 */
function nodesWithoutWidth(root) {
  const found = [];
  const pending = [root];
  for (let node, count = 0; (node = pending.pop()); count++) {
    if (count > MOST_NODES_SEARCHED) return null;
    if (!node.weight) found.push(node);
    else for (const child of node.children.toReversed()) pending.push(child);
  }
  return found.filter(otherSide).sort((a, b) => otherSide(b) - otherSide(a));
}

/** @param {TreeNode} node */
function otherSide(node) {
  return node.tree.shape.column ? node.total : node.totalBefore;
}

/**
 * @param {Scene} scene
 * @param {TreeNode} node
 */
function describePlace(scene, node) {
  const steps = node.parent?.name ? [node.parent, node] : [node];
  const labels = steps.map(({name}) => fitLabel(scene.label(name), NAME_COLUMNS));
  return `${labels.join(node.tree.shape.reversed ? ' < ' : ' > ')} (${scene.format.short(otherSide(node))})`;
}

/**
 * @param {Scene} scene
 * @param {TreeNode} root
 */
function describeWidthless(scene, root) {
  const [change, side] = scene.column ? ['Added', 'after'] : ['Removed', 'before'];
  const nodes = nodesWithoutWidth(root);
  if (!nodes) return [`Anything ${change.toLowerCase()} has no width here.`];
  if (!nodes.length) return [];
  const weight = nodes.reduce((sum, node) => sum + otherSide(node), 0);
  const amount = `${scene.format.withUnit(weight)}, ${formatShare(weight, otherSide(root))} of ${side}`;
  const places = nodes.slice(0, PLACES_NAMED).map((node) => describePlace(scene, node)).join(', ');
  const rest = nodes.length > PLACES_NAMED ? ` and ${groupDigits(nodes.length - PLACES_NAMED)} more` : '';
  return [`${change}, so without width here: ${amount}, in ${places}${rest}.`];
}

/** @param {Scene} scene */
export function differentialCaptions(scene) {
  const [{root}] = scene.trees;
  const {total: after, totalBefore: before} = root;
  const change = before ? ` (${signOf(after - before)}${formatShare(Math.abs(after - before), before)})` : '';
  const totals = `Before: ${scene.format.withUnit(before)}. After: ${scene.format.withUnit(after)}${change}.`;
  return [totals, ...describeWidthless(scene, root)];
}

/** @param {Scene} scene */
export function captionsOf(scene) {
  const {settings, state, initial, format} = scene;
  const isReshaped = scene.frames !== scene.profile.frames || !!state.focus;
  let lines = settings.captions;
  if (isReshaped) lines = lines.map((line) => line.replace(/^Filtered: this shows/, 'Filtered: the first view shows'));
  if (scene.isDiff && (isReshaped || state.reverse !== initial.reverse || state.before !== initial.before)) {
    const live = scene.cached('captions', [scene.trees], () => differentialCaptions(scene));
    lines = [...lines.filter((line) => !DIFFERENTIAL_CAPTION.test(line)), ...live];
  }
  return settings.total ? [...lines, `Shares of all are of ${format.withUnit(settings.total)} (--total).`] : lines;
}
