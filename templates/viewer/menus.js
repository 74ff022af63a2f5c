// The menus that choose a metric and a granularity.
import {button, div, fill, span} from './dom.js';
import {WeightFormat} from './format.js';
import {binRows, sumOf, sumRows} from './rows.js';
import {GRANULARITIES} from './skeleton.js';
import {sparkGrid, sparkline} from './sparkline.js';

/**
 * @typedef {import('./app.js').App} App
 * @typedef {import('./measures.js').Measure} Measure
 */

/** @param {string} text */
export function capitalized(text) {
  return text.replace(/^[a-z]/, (letter) => letter.toUpperCase());
}

/** @param {Measure} measure */
export function measureName({what, event, unit}) {
  // An event's own name, such as perf's, keeps its spelling.
  return what && what !== event ? capitalized(what) : event || unit;
}

/**
 * @param {App} app
 * @param {HTMLElement} content
 * @param {boolean} isChosen
 * @param {Partial<import('./state.js').State>} change
 */
function choice(app, content, isChosen, change) {
  const item = button(content, '', () => app.popups.close() && app.update(change));
  return Object.assign(item, {role: 'menuitemradio', ariaChecked: String(isChosen)});
}

/**
 * A metric's small timeline, and the total that choosing it would show.
 * @param {import('./selection.js').Selection} chosen
 * @param {Measure} measure One that has been loaded.
 * @param {boolean} isMain Whether it is its metric's first measure. The other, its count, has only a total.
 */
function describeMeasure(chosen, measure, isMain) {
  const {head, labelSets} = chosen.profile;
  const metric = head.metrics[measure.metric];
  const [source] = chosen.sourcesOf(measure, chosen.where);
  const total = sumOf(sumRows(source, metric.timed ? chosen.range : null, source.rows.labels, labelSets.length));
  const amount = span('amount', new WeightFormat(measure.decimals, measure).withUnit(total));
  if (!isMain) return [amount];
  const grid = metric.timed && sparkGrid(chosen, metric);
  return [measureName(measure), grid ? sparkline(chosen, grid, binRows(source, grid)[0]) : span(''), amount];
}

/**
 * The metrics are decoded one after the other while the menu is open. Side by side, they show which of them rose
 * when the program was slow.
 * @param {App} app
 */
export async function showMetrics(app) {
  const {chosen, profile} = app.scene;
  const items = chosen.measures.map((measure, index) => {
    const isMain = chosen.measures[index - 1]?.metric !== measure.metric;
    const content = span('measure', isMain ? measureName(measure) : '…');
    const item = choice(app, content, measure === chosen.measure, {event: measure.event, weight: measure.weight});
    Object.assign(item, {className: isMain ? 'main' : 'count', title: measureName(measure)});
    return {measure, isMain, content, item};
  });
  const menu = div(`popup menu metrics${chosen.clock ? ' timed' : ''}`, ...items.map(({item}) => item));
  app.popups.openUnder('metric', menu);
  for (const {measure, isMain, content} of items) {
    const isLoaded = await profile.load(measure.metric).catch(() => false);
    if (!app.popups.isOpen || !menu.isConnected) return;
    if (isLoaded) fill(content, describeMeasure(chosen, measure, isMain));
  }
}

/** @param {App} app */
export function showGranularities(app) {
  app.popups.openUnder('granularity', div('popup menu', ...GRANULARITIES.map((granularity) =>
    choice(app, span('', capitalized(granularity)), granularity === app.scene.state.granularity, {granularity}))));
}
