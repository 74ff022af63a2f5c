// How large a change chance alone can make, as in src/compare/noise.c. docs/comparing.md has the method.
import {accumulate} from './frames.js';
import {tallyColumn} from './functions.js';

/**
 * @typedef {import('./frames.js').Frames} Frames
 * @typedef {import('./tree.js').TreeNode} TreeNode
 *
 * What flamec has worked out for a differential. Its frames' `evidence` has the sampling variances after and
 * before, and then a column for each run.
 * @typedef {object} NoiseSettings
 * @property {boolean} hasCounts
 * @property {{column: number, scale: number}[]} runs
 * @property {number} sampleRatio What a sample weighs before, over what one weighs after.
 * @property {number} leastSpread
 * @property {number[]} samplingLimits In standard errors, for each class of size.
 * @property {number[]} spreadLimits
 *
 * After, before, and the margin within which their difference is noise. That is absent where it is not known.
 * @typedef {number[]} Change
 */

const FALSE_ALARMS = 0.05;
const SIZE_CLASSES = 21;
/** Counts of other things were not drawn by chance. */
export const SAMPLED_UNITS = ['samples', 'events', 'waits'];

/** @param {Change} change */
export function isNoise([after, before, margin]) {
  return margin !== undefined && Math.abs(after - before) <= margin;
}

/**
 * @param {Float64Array} weights Of the stacks that end in each frame.
 * @param {Float64Array} counts
 */
export function samplingVariances(weights, counts) {
  return weights.map((weight, frame) => (weight * weight) / (counts[frame] || 1));
}

/**
 * @param {number} size
 * @param {number} whole
 */
function sizeClass(size, whole) {
  let level = 0;
  for (; level + 1 < SIZE_CLASSES && size < whole; level++) size *= 2;
  return level;
}

/** @param {number} chance */
function normalLimit(chance) {
  const t = Math.sqrt(-2 * Math.log(chance / 2));
  return t - (2.515517 + t * (0.802853 + t * 0.010328)) / (1 + t * (1.432788 + t * (0.189269 + t * 0.001308)));
}

/**
 * The settings for two ranges that the reader has chosen, of which flamec knew nothing.
 * @param {Frames} frames
 * @param {import('./functions.js').Tally[]} tallies
 * @param {number[]} counts Of each side's samples.
 * @returns {NoiseSettings}
 */
export function noiseOfRanges({total}, [after, before], counts) {
  const whole = total[0][0] + total[1][0];
  const seen = new Set();
  let tests = 1;
  for (const key of /** @type {const} */ (['self', 'total'])) {
    after[key].forEach((weight, name) => {
      const size = weight + before[key][name];
      const level = size && sizeClass(size, whole);
      const known = seen.size;
      if (level && seen.add(`${weight} ${before[key][name]}`).size > known) tests += 2 ** -level;
    });
  }
  const [afterSample, beforeSample] = counts.map((count, column) => count && total[column][0] / count);
  return {
    hasCounts: true,
    runs: [],
    sampleRatio: afterSample && beforeSample ? beforeSample / afterSample : 1,
    leastSpread: 0,
    samplingLimits: Array.from({length: SIZE_CLASSES}, (unused, level) =>
      normalLimit(FALSE_ALARMS / tests / 2 ** level)),
    spreadLimits: [],
  };
}

/** @param {Float64Array} values */
function runningSums(values) {
  const sums = new Float64Array(values.length + 1);
  for (let at = 0; at < values.length; at++) sums[at + 1] = sums[at] + values[at];
  return sums;
}

export class Noise {
  /** @type {WeakMap<Frames, Float64Array[]>} */
  #knownSums = new WeakMap();
  /** @type {WeakMap<TreeNode, number>} */
  #knownTotals = new WeakMap();

  /**
   * @param {NoiseSettings} settings
   * @param {Frames} frames Before any live filter, which changes no stack's margin.
   */
  constructor(settings, {total}) {
    this.settings = settings;
    this.whole = total[0][0] + total[1][0];
  }

  /**
   * @param {number[]} weights After and before.
   * @param {number[]} evidence The sum of each column over the same stacks.
   */
  margin(weights, [after, before, ...values]) {
    if (!weights[0] && !weights[1]) return 0;
    const {runs, sampleRatio, leastSpread, samplingLimits, spreadLimits} = this.settings;
    const level = sizeClass(weights[0] + weights[1], this.whole);
    const variance = Math.max(0, after + before, after * sampleRatio + before / sampleRatio);
    const margin = samplingLimits[level] * Math.sqrt(variance);
    if (!runs.length) return margin;
    const squares = runs.reduce((sum, {column}, run) => sum + (values[run] - weights[column]) ** 2, 0);
    const spread = Math.max(Math.sqrt(squares / (runs.length - 2)), leastSpread);
    const beforeRuns = runs.filter(({column}) => column).length;
    return Math.max(margin, spreadLimits[level] * spread * Math.sqrt(1 / (runs.length - beforeRuns) + 1 / beforeRuns));
  }

  /** @param {TreeNode} node */
  ofTotal(node) {
    const {frames, walk} = node.tree;
    let margin = this.#knownTotals.get(node);
    if (margin !== undefined) return margin;
    const sums = this.#knownSums.get(frames) ?? (frames.evidence ?? []).map(runningSums);
    this.#knownSums.set(frames, sums);
    const evidence = sums.map(() => 0);
    for (let at = node.from; at < node.to; at++) {
      const [first, end] = walk.stacksOf(walk.members[at]);
      for (let column = 0; column < sums.length; column++) evidence[column] += sums[column][end] - sums[column][first];
    }
    this.#knownTotals.set(node, (margin = this.margin([node.total, node.totalBefore], evidence)));
    return margin;
  }

  /** @param {TreeNode} node In a tree that has callers first. */
  ofOwn({tree: {frames, walk}, from, to, own, ownBefore}) {
    if (!own && !ownBefore) return 0;
    const members = walk.members.subarray(from, to);
    const evidence = (frames.evidence ?? []).map((values) => members.reduce((sum, frame) => sum + values[frame], 0));
    return this.margin([own, ownBefore], evidence);
  }

  /**
   * Each function's margins.
   * @param {number[]} functionOf
   * @param {Frames} frames
   * @param {import('./functions.js').Tally[]} tallies Of their weights.
   * @returns {import('./functions.js').Tally}
   */
  ofFunctions(functionOf, frames, tallies) {
    const columns = (frames.evidence ?? []).map((values) =>
      tallyColumn(functionOf, frames, values, accumulate(values.slice(), frames.parent)));
    const [self, total] = /** @type {const} */ (['self', 'total']).map((key) =>
      tallies[0][key].map((weight, name) =>
        this.margin([weight, tallies[1][key][name]], columns.map((column) => column[key][name]))));
    return {self, total};
  }
}
