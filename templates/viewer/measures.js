// The ways in which a profile can be weighed: each metric's weights, and the number of its events.

/**
 * How the command line shows a metric.
 * @typedef {object} Shown
 * @property {string} what
 * @property {string} unit
 * @property {number} decimals
 * @property {number} factor
 * @property {boolean} counts
 * @property {number} total
 * @property {number} period The nanoseconds that a sample stands for, or 0.
 * @property {import('./noise.js').NoiseSettings | null} noise
 * @property {string[]} captions
 *
 * `event` and `weight` are the options that choose it.
 * @typedef {Shown & {metric: number, event: string, weight: string}} Measure
 */

/**
 * The way that the command line did not choose.
 * @param {import('./metric.js').MetricHead} head
 * @param {Shown} shown
 * @returns {Shown}
 */
function otherWay(head, shown) {
  const way = shown.counts
    ? {what: head.title, unit: head.unit, decimals: head.decimals}
    : {what: head.countTitle || head.title, unit: head.countUnit, decimals: 0};
  return {...shown, ...way, counts: !shown.counts, factor: 1, period: 0};
}

/**
 * Where all samples weigh the same, counting them would give the same graph, so that is not offered.
 * @param {import('./profile.js').Head} head
 * @param {import('./profile.js').Settings} settings
 * @returns {Measure[]}
 */
export function listMeasures({metrics}, settings) {
  return metrics.flatMap((head, metric) => {
    const shown = settings.metrics[metric];
    const hasTwo = head.countUnit && !head.period;
    const ways = hasTwo ? [shown, otherWay(head, shown)].sort((a, b) => +a.counts - +b.counts) : [shown];
    return ways.map((way) => ({...way, metric, event: head.name, weight: hasTwo && way.counts ? 'count' : ''}));
  });
}

/**
 * The metric that --event would choose: by its name, its alias or, as in perf, what precedes a colon or a slash.
 * @param {import('./profile.js').Head} head
 * @param {string} event
 */
export function findMetric({metrics}, event) {
  const exact = metrics.findIndex(({name}) => name === event);
  return exact < 0 ? metrics.findIndex(({name, alias}) => alias === event || name.split(/[:/]/)[0] === event) : exact;
}

/**
 * The measure that --event and --weight would choose, or else the first metric's.
 * @param {import('./profile.js').Head} head
 * @param {Measure[]} measures
 * @param {{event: string, weight: string}} wanted
 */
export function findMeasure(head, measures, {event, weight}) {
  const metric = Math.max(0, event ? findMetric(head, event) : 0);
  const ways = measures.filter((measure) => measure.metric === metric);
  return ways.find((way) => way.weight === weight) ?? ways[0];
}

/**
 * What each row weighs: one array for each side of a differential. A metric that is stored without its counts has
 * what was shown as its weights.
 * @param {import('./metric.js').Metric} metric
 * @param {Measure} measure
 */
export function amountsOf({head, rows}, measure) {
  return measure.counts && head.countUnit ? [rows.counts] : rows.weights;
}
