// Small timelines, for the lists of metrics and of threads.
import {lengthOf, roundStep} from './clock.js';
import {span, svgElement} from './dom.js';
import {grainOf} from './ranges.js';
import {gridOver, largestOf} from './rows.js';

const MOST_STEPS = 100;
const HEIGHT = 20;

/**
 * The steps in which a metric's small timelines are drawn.
 * @param {import('./selection.js').Selection} chosen
 * @param {import('./metric.js').MetricHead} head
 */
export function sparkGrid({window}, head) {
  return gridOver(window, roundStep(lengthOf(window) / MOST_STEPS, grainOf(head)));
}

/**
 * Each has its own scale, since it is there to show when; the figure beside it shows how much.
 * @param {import('./selection.js').Selection} chosen
 * @param {import('./rows.js').Grid} grid
 * @param {Float64Array} bins
 */
export function sparkline({window, range, shownRange}, grid, bins) {
  const scale = HEIGHT / (largestOf(bins) || 1);
  const steps = Array.from(bins, (weight) => `V${HEIGHT - Math.ceil(weight * scale)}h1`);
  const viewBox = `${(window.from - grid.from) / grid.step} 0 ${lengthOf(window) / grid.step} ${HEIGHT}`;
  const x = (shownRange.from - grid.from) / grid.step;
  const marked = {x, width: lengthOf(shownRange) / grid.step, height: HEIGHT};
  return span('spark', svgElement('svg', {viewBox, preserveAspectRatio: 'none'},
    !!range && svgElement('rect', marked), svgElement('path', {d: `M0 ${HEIGHT}${steps.join('')}V${HEIGHT}z`})));
}
