// The tree that a view draws, before any weight is put on it: the stored one at the chosen granularity, with
// labels at its root. It does not depend on the range, so moving that costs only a sum.
import {makeTree, orderBy, pruneTree, translate} from './frames.js';
import {numberSets, rootNames} from './labels.js';
import {coarseName, functionName, liesInCaller, shownName} from './names.js';
import {StackCursor, TreeBuilder} from './stacks.js';

/**
 * @typedef {import('./profile.js').Profile} Profile
 * @typedef {import('./frames.js').Tree} Tree
 * @typedef {{tree: Tree, frameOf: Int32Array}} Skeleton `frameOf` gives the frame in which each row's stack ends.
 */

export const GRANULARITIES = ['module', 'file', 'function', 'line'];
const NO_STACK = '[no stack]';

/**
 * The line goes in front of a mark such as `_[j]`. A reader that was asked for lines has put it there already.
 * @param {string} text
 * @param {number} line
 */
function withLine(text, line) {
  const shown = shownName(text);
  const hasLine = shown.replace(/\)$/, '').endsWith(`:${line}`);
  return line && !hasLine ? `${shown}:${line}${text.slice(shown.length)}` : text;
}

/**
 * What a stored name is called at a granularity: it goes by the nearest thing that is known of it.
 * @param {Profile} profile
 * @param {number} name
 * @param {string} granularity
 */
function nameAt(profile, name, granularity) {
  const text = profile.names[name];
  if (granularity === 'function') return text;
  const origin = profile.originOf(name);
  if (granularity === 'line') return withLine(text, origin.line);
  return coarseName(text, profile.kindOf(name), origin, granularity);
}

/**
 * For each stored name, the name that its frames are drawn with.
 * @param {Profile} profile
 * @param {string} granularity
 */
function shownNames(profile, granularity) {
  return Int32Array.from(profile.lines, (line, name) =>
    name && profile.intern(nameAt(profile, name, granularity), name));
}

/**
 * @param {Profile} profile
 * @param {Skeleton} skeleton
 * @param {boolean} hasRootLabels Without them, a stack that has none of the user's frames keeps its outermost.
 * @returns {Skeleton}
 */
function hideLibraries(profile, {tree: stored, frameOf}, hasRootLabels) {
  const {tree: {name, parent}, moved} = pruneTree(stored, (frame) =>
    !profile.isLibrary(stored.name[frame]) || !(hasRootLabels || stored.parent[frame]));
  const tree = makeTree(name, parent.map((caller) => (profile.isLibrary(name[caller]) ? 0 : caller)));
  return {tree, frameOf: translate(frameOf, moved)};
}

/**
 * The stored frames, less the lines that tell some of a function's apart.
 * @param {Profile} profile
 * @param {import('./metric.js').Metric} metric
 * @returns {Skeleton}
 */
export function byFunction(profile, {tree, rows}) {
  const name = profile.hasOrigins ? translate(tree.name, shownNames(profile, 'function')) : tree.name;
  return {tree: {...tree, name}, frameOf: rows.frame};
}

/**
 * @param {Profile} profile
 * @param {Skeleton} skeleton
 * @param {string[]} hidden
 * @returns {Skeleton}
 */
function hideFunctions(profile, {tree: stored, frameOf}, hidden) {
  const isHidden = profile.names.map((text) => hidden.includes(functionName(text)));
  const {tree, moved} = pruneTree(stored, (frame) => !isHidden[stored.name[frame]]);
  return {tree, frameOf: translate(frameOf, moved)};
}

/**
 * Applies --hide, --hide-libraries and --granularity.
 * @param {Profile} profile
 * @param {import('./metric.js').Metric} metric
 * @param {{granularity: string, own: boolean, groupBy: string}} choice
 * @param {string[]} hidden
 * @returns {Skeleton}
 */
export function coarsen(profile, metric, {granularity, own, groupBy}, hidden) {
  const whole = {tree: metric.tree, frameOf: metric.rows.frame};
  const shown = hidden.length ? hideFunctions(profile, whole, hidden) : whole;
  const hasRootLabels = own && profile.labelSets.some((set) => rootNames(set, groupBy, profile.head.view).length);
  const {tree: left, frameOf} = own ? hideLibraries(profile, shown, hasRootLabels) : shown;
  const name = translate(left.name, shownNames(profile, granularity));
  if (granularity !== 'module' && granularity !== 'file') return {tree: {...left, name}, frameOf};
  const joins = profile.lines.map((line, stored) =>
    granularity === 'module' && liesInCaller(profile.names[stored], profile.kindOf(stored), profile.originOf(stored)));
  const {tree, moved} = pruneTree({...left, name}, (frame, callerName) =>
    name[frame] !== callerName && !(callerName && joins[left.name[frame]]));
  return {tree, frameOf: translate(frameOf, moved)};
}

/**
 * Gives each group of rows its own copy of the frames that it uses, under its root labels. Groups that begin with
 * the same label stay apart here: a CallTree merges them.
 * @param {Profile} profile
 * @param {Skeleton} skeleton
 * @param {Int32Array} labels Each row's set.
 * @param {string} groupBy
 * @returns {Skeleton}
 */
export function addRoots(profile, skeleton, labels, groupBy) {
  const {tree, frameOf} = skeleton;
  const roots = profile.labelSets.map((set) => rootNames(set, groupBy, profile.head.view));
  if (!roots.some(({length}) => length) && !frameOf.includes(0)) return skeleton;
  const groups = numberSets(roots.map((names) => names.join('\t')));
  const groupOf = translate(labels, groups.numberOf);
  const byFrame = orderBy(frameOf, tree.name.length);
  const order = translate(orderBy(translate(byFrame, groupOf), groups.count), byFrame);

  const cursor = new StackCursor(tree);
  const builder = new TreeBuilder();
  const grouped = new Int32Array(order.length);
  for (let at = 0, group = -1; at < order.length; at++) {
    const row = order[at];
    const names = roots[labels[row]];
    if (groupOf[row] !== group) {
      group = groupOf[row];
      cursor.moveTo(0);
      names.forEach((text, depth) => builder.add(depth + 1, profile.intern(text)));
      // Rows without frames come first in their group.
      if (!names.length && !frameOf[row]) builder.add(1, profile.intern(NO_STACK));
    }
    const frame = builder.addStack(cursor, cursor.moveTo(frameOf[row]), names.length);
    grouped[row] = frame || builder.open[1];
  }
  return {tree: builder.finish(), frameOf: grouped};
}
