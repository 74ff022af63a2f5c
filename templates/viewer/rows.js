// Adds up a metric's rows: by frame for the graph, by label for the lists, and by time for the timeline.

/**
 * @typedef {import('./clock.js').Range} Range
 *
 * Some of a metric's rows, and what they weigh.
 * @typedef {object} Source
 * @property {import('./metric.js').Rows} rows
 * @property {Float64Array} amounts For each row; 0 leaves it out.
 * @property {boolean} counts Whether they are counts. An event counts where it starts, so these are rounded up.
 */

/**
 * How much of a lasting row lies before a time. It is exact, so that adjacent ranges add up to the whole.
 * @param {Source} source
 * @param {number} row
 * @param {number} duration
 * @param {number} time
 */
function partBefore({rows, amounts, counts}, row, duration, time) {
  const elapsed = time - rows.times[row];
  if (elapsed <= 0) return 0;
  if (elapsed >= duration) return amounts[row];
  const roundingUp = counts ? BigInt(duration) - 1n : 0n;
  return Number((BigInt(amounts[row]) * BigInt(Math.round(elapsed)) + roundingUp) / BigInt(duration));
}

/**
 * Sums what the rows have within a range, each into the place that `targets` gives it.
 * @param {Source} source
 * @param {Range | null} range
 * @param {Int32Array} targets
 * @param {number} size Above every target.
 */
export function sumRows(source, range, targets, size) {
  const {amounts, rows: {times, durations}} = source;
  const sums = new Float64Array(size);
  if (!range) {
    for (let row = 0; row < amounts.length; row++) sums[targets[row]] += amounts[row];
    return sums;
  }
  const {from, to} = range;
  for (let row = 0; row < amounts.length; row++) {
    const duration = durations ? durations[row] : 0;
    if (times[row] >= to || times[row] + duration < from) continue;
    sums[targets[row]] += duration
      ? partBefore(source, row, duration, to) - partBefore(source, row, duration, from)
      : amounts[row];
  }
  return sums;
}

/**
 * The same source, less the rows whose key has no flag.
 * @param {Source} source
 * @param {Int32Array} keys One for each row.
 * @param {ArrayLike<number>} flags One for each key.
 * @returns {Source}
 */
export function narrow(source, keys, flags) {
  const amounts = new Float64Array(keys.length);
  for (let row = 0; row < keys.length; row++) if (flags[keys[row]]) amounts[row] = source.amounts[row];
  return {...source, amounts};
}

/**
 * Equal steps of time.
 * @typedef {{from: number, step: number, count: number}} Grid
 */

/**
 * The steps that cover a range, on whole multiples of their length.
 * @param {Range} range
 * @param {number} step
 * @returns {Grid}
 */
export function gridOver({from, to}, step) {
  const first = Math.floor(from / step);
  return {from: first * step, step, count: Math.max(1, Math.ceil(to / step) - first)};
}

/**
 * The weight in each step of a grid, for each of several groups of label sets. A lasting row is spread evenly over
 * its time, without rounding: these sums are for drawing.
 * @param {Source} source
 * @param {Grid} grid
 * @param {{numberOf: Int32Array, count: number}} [groups] By default, all rows are one group.
 */
export function binRows({rows: {times, durations, labels}, amounts}, {from, step, count}, groups) {
  const bins = Array.from({length: groups?.count ?? 1}, () => new Float64Array(count));
  for (let row = 0; row < times.length; row++) {
    if (!amounts[row]) continue;
    const sums = bins[groups ? groups.numberOf[labels[row]] : 0];
    // A bucket may begin before the recording does.
    const start = (Math.max(0, times[row]) - from) / step;
    const length = durations ? durations[row] / step : 0;
    if (!length) {
      if (start >= 0 && start < count) sums[Math.floor(start)] += amounts[row];
      continue;
    }
    const end = Math.min(count, start + length);
    for (let bin = Math.max(0, Math.floor(start)); bin < end; bin++) {
      sums[bin] += (amounts[row] * (Math.min(end, bin + 1) - Math.max(start, bin))) / length;
    }
  }
  return bins;
}

/** @param {Float64Array} values */
export function sumOf(values) {
  return values.reduce((sum, value) => sum + value, 0);
}

/** @param {Float64Array} values */
export function largestOf(values) {
  return values.reduce((largest, value) => Math.max(largest, value), 0);
}
