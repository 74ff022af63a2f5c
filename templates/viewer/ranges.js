// How a stretch of time is cut into the timeline's bars and cells, and the changes of state that move its ranges.
import {SECOND, fitInto, lengthOf, roundStep} from './clock.js';

/**
 * @typedef {import('./clock.js').Range} Range
 * @typedef {import('./selection.js').Selection} Selection
 * @typedef {'range' | 'baseline' | 'window'} Role The one that is drawn, the one that it is compared with, or the
 *   part of the recording that the timeline shows.
 */

export const NO_RANGES = {start: '', end: '', diffStart: '', diffEnd: ''};

const LEAST_BAR_WIDTH = 3;
/** With fewer samples than this in a bar, the timeline would show chance rather than load. */
const SAMPLES_IN_BAR = 6;
const FEWEST_BARS = 60;
const HEAT_ROWS = [50, 30, 25, 20, 15, 10, 5, 4, 3, 2, 1];
const FEWEST_COLUMNS = 30;
const FEWEST_ROWS = 20;
const LEAST_COLUMN_GRAINS = 5;
/** The timeline zooms in until it shows this many of the finest steps. */
const FEWEST_STEPS = 10;
const FINEST_STEP = 1000;

/**
 * The shortest time that a metric can tell apart.
 * @param {import('./metric.js').MetricHead} head
 */
export function grainOf({exact, bucket}) {
  return exact ? FINEST_STEP : bucket;
}

/**
 * @param {Selection} chosen
 * @param {number} width In pixels.
 */
export function barStep({metric: {head}, window, span}, width) {
  const length = lengthOf(window);
  const filled = Math.min((SAMPLES_IN_BAR * lengthOf(span)) / head.rows, length / FEWEST_BARS);
  return roundStep(Math.max((length * LEAST_BAR_WIDTH) / width, filled), grainOf(head));
}

/**
 * A column of the heat map is a second where that fits, since much periodic work keeps to the second.
 * @param {Selection} chosen
 * @param {number} width In pixels.
 */
export function heatShape({metric: {head}, window, span}, width) {
  const length = lengthOf(window);
  const grain = grainOf(head);
  const least = Math.max((length * LEAST_BAR_WIDTH) / width, Math.min(SECOND, length / FEWEST_COLUMNS));
  const column = roundStep(Math.max(least, LEAST_COLUMN_GRAINS * grain), grain);
  // More cells than samples would be mostly empty.
  const most = Math.max(FEWEST_ROWS, (column * head.rows) / lengthOf(span));
  return {column, rows: HEAT_ROWS.find((rows) => rows <= most && (column / grain) % rows === 0) ?? 1};
}

/**
 * The change of state that sets a range, or with null takes it away.
 * @param {Selection} chosen
 * @param {Role} role
 * @param {Range | null} range
 * @returns {Partial<import('./state.js').State>}
 */
export function setRange({clock}, role, range) {
  const [start, end] = range && clock ? clock.writeRange(range) : ['', ''];
  if (role === 'window') return {window: start || end ? [start || '0', end].filter(Boolean) : []};
  if (role === 'range') return {start, end};
  // A baseline of the whole recording still has to be told from none.
  return {diffStart: range && !start && !end ? '0' : start, diffEnd: end};
}

/**
 * Stretches a range about a time, within the recording and in whole steps.
 * @param {Selection} chosen
 * @param {Range} range
 * @param {number} factor
 * @param {number} [pivot]
 */
export function stretch({metric, span}, range, factor, pivot = (range.from + range.to) / 2) {
  const grain = grainOf(metric.head);
  const step = roundStep((lengthOf(range) * factor) / 200, grain);
  const steps = (factor > 1 ? Math.ceil : Math.round)((lengthOf(range) * factor) / step);
  const length = Math.max(steps * step, Math.min(lengthOf(range), FEWEST_STEPS * grain));
  const from = Math.round((pivot - ((pivot - range.from) * length) / lengthOf(range)) / step) * step;
  return fitInto({from, to: from + length}, span);
}

/**
 * The range moved on by its own length. Without one, the first or the last tenth of the timeline.
 * @param {Selection} chosen
 * @param {number} direction 1 or -1.
 */
export function nextRange({range, shownRange, window, span, metric}, direction) {
  const length = range ? lengthOf(shownRange) : roundStep(lengthOf(window) / 15, grainOf(metric.head));
  const first = direction > 0 ? window.from : window.to - length;
  const from = range ? shownRange.from + direction * length : first;
  return fitInto({from, to: from + length}, span);
}

/**
 * What a range is compared with at first: as much again from just before it or, if there is more room, after it.
 * @param {Selection} chosen
 */
export function firstBaseline({shownRange: {from, to}, span}) {
  const length = to - from;
  const before = {from: Math.max(span.from, from - length), to: from};
  const after = {from: to, to: Math.min(span.to, to + length)};
  return lengthOf(after) > lengthOf(before) ? after : before;
}
