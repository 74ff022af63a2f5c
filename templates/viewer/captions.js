// The title and the notes above the graph. flamec words them for the first view; here they follow the view.
import {formatDuration} from './clock.js';
import {BAR_COLORS, NOISE_COLOR, changeColor, cssColor} from './color.js';
import {formatShare, groupDigits, signOf} from './format.js';
import {fitLabel} from './label.js';
import {isNoise} from './noise.js';

/**
 * @typedef {import('./scene.js').Scene} Scene
 * @typedef {import('./tree.js').TreeNode} TreeNode
 */

/** The lines of src/write/captions.c that describe one view of a differential. */
const DIFFERENTIAL_CAPTION = /^(Before: |Changed most, |No function changed |(Added|Removed), so without width here: )/;
/** The part of a line of src/write/caveats.c that holds for the first view only. */
const TOTAL_TIME = /^(Each sample stands for .*), so this is .* in all/;
const TOO_LARGE_FOR_NOISE = 'This graph is too large to grey what is within noise; --static and -f top show that.';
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
 * A title that names the kind of graph names the kind that is shown, and likewise the metric.
 * @param {Scene} scene
 */
export function titleOf({settings, initial, state, order, chosen: {measure, firstMeasure}}) {
  const firstKind = new RegExp(`^${kindOfGraph(initial.order, initial.icicle)}(?=: |$)`);
  const kind = kindOfGraph(order, state.icicle);
  if (measure === firstMeasure || !firstKind.test(settings.title)) return settings.title.replace(firstKind, kind);
  return `${kind}: ${measure.what || measure.event}`;
}

/**
 * @param {Scene} scene
 * @returns {[string, string][]} Labels and their colours.
 */
export function legendOf({settings, chosen}) {
  if (!chosen.baseline) return settings.legend;
  /** @type {[string, string][]} */
  const entries = [
    ['self grew', cssColor(changeColor(1, 2))],
    ['self shrank', cssColor(changeColor(-1, 2))],
    ['total grew', cssColor(BAR_COLORS[1])],
    ['total shrank', cssColor(BAR_COLORS[0])],
  ];
  return chosen.noise ? [...entries, ['within noise', cssColor(NOISE_COLOR)]] : entries;
}

/**
 * What the timeline says of the view, for a picture that has none.
 * @param {Scene} scene
 */
export function describeRanges({chosen: {clock, range, baseline, shownRange, baselineScale}, chart}) {
  if (!clock || !(range || baseline || chart)) return '';
  const against = baseline ? `, against ${clock.formatRange(baseline)}` : '';
  return `Time: ${clock.formatRange(shownRange)}${against}${baselineScale === 1 ? '' : ', compared by rate'}`;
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
    else for (const child of [...node.children].reverse()) pending.push(child);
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
  const nodes = nodesWithoutWidth(root)?.filter((node) => !isNoise(scene.totalOf(node)));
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
  const whole = scene.totalOf(root);
  const verdict = isNoise(whole) ? 'within' : 'beyond';
  const noise = before && whole[2] ? `, ${verdict} noise of ±${formatShare(whole[2], before)}` : '';
  const totals = `Before: ${scene.format.withUnit(before)}. After: ${scene.format.withUnit(after)}${change}${noise}.`;
  // A line that came and went would move the timeline under the pointer that drags its ranges.
  return scene.chosen.baseline ? [totals] : [totals, ...describeWidthless(scene, root)];
}

/**
 * @param {import('./chart.js').Chart} chart
 * @param {import('./metric.js').MetricHead} head
 */
function chartCaptions({lanes, laneRows}, {exact, bucket}) {
  const lines = [];
  if (lanes.length > 1) lines.push(`A lane shows up to ${laneRows} rows; click its name for all.`);
  if (!exact) lines.push(`The order of calls within ${formatDuration(bucket)} is not stored; --flamechart keeps it.`);
  return lines;
}

/** @param {Scene} scene */
export function captionsOf(scene) {
  const {settings, state, initial, format, chosen, filters: {keep, drop, hide, fold}, givenTotal} = scene;
  const isFiltered = keep.length + drop.length + hide.length > 0 || fold || !!state.focus;
  const isReshaped = isFiltered || !chosen.isFirst || state.own || state.granularity !== initial.granularity;
  let lines = chosen.measure === chosen.firstMeasure ? settings.captions : chosen.measure.captions;
  if (!chosen.isFirst || isFiltered) lines = lines.map((line) => line.replace(TOTAL_TIME, '$1'));
  if (scene.chart) lines = [...lines, ...chartCaptions(scene.chart, chosen.metric.head)];
  if (!chosen.noise) lines = lines.map((line) => line.replace(/^Noise is .*/, TOO_LARGE_FOR_NOISE));
  if (isReshaped) lines = lines.map((line) => line.replace(/^Filtered: this shows/, 'Filtered: the first view shows'));
  if (scene.isDiff && (isReshaped || state.reverse !== initial.reverse || state.before !== initial.before)) {
    const live = scene.cached('captions', [scene.trees], () => differentialCaptions(scene));
    lines = [...lines.filter((line) => !DIFFERENTIAL_CAPTION.test(line)), ...live];
  }
  return givenTotal ? [...lines, `Shares of all are of ${format.withUnit(givenTotal)} (--total).`] : lines;
}
