// The timeline above the graph: when the weight fell, and which ranges are chosen.
import {Lane} from './calls.js';
import {formatDuration, lengthOf} from './clock.js';
import {cssColor} from './color.js';
import {COMMANDS} from './commands.js';
import {button, div, element, fill, setPixels, span, swatch} from './dom.js';
import {listenToDragging} from './dragging.js';
import {formatShare, groupDigits} from './format.js';
import {fitLabel} from './label.js';
import {Memo} from './memo.js';
import {NO_RANGES, barStep, heatShape, setRange} from './ranges.js';
import {gridOver} from './rows.js';
import {
  AXIS_HEIGHT, BARS_HEIGHT, HEAT_HEIGHT, StripPainter, magnification, makeBins, paintAxis, ticksOf,
} from './strip.js';

/** @typedef {import('./clock.js').Range} Range */

const HEAT_TOP = BARS_HEIGHT + AXIS_HEIGHT + 2;
const NAME_COLUMNS = 24;

/**
 * How many of the pauses touch a range, and how much of it they take.
 * @param {Range[]} pauses
 * @param {Range} range
 */
function describePauses(pauses, range) {
  const parts = pauses
    .map(({from, to}) => Math.min(to, range.to) - Math.max(from, range.from))
    .filter((part) => part > 0);
  const time = formatDuration(parts.reduce((sum, part) => sum + part, 0));
  return parts.length ? `${groupDigits(parts.length)} GC pause${parts.length > 1 ? 's' : ''}, ${time}` : '';
}

export class Timeline extends Memo {
  /** The weights, and over them the ranges, which are all that a drag has to draw again. */
  #backdrop = element('canvas', '');
  canvas = element('canvas', 'ranges');
  #summary = div('summary');
  cursor = div('cursor');
  width = 0;

  /** @param {import('./app.js').App} app */
  constructor(app) {
    super();
    this.app = app;
    this.scene = app.scene;
    this.chosen = app.scene.chosen;
    const buttons = app.toolbar.group('plain', 'compare', 'zoomTime', 'heat');
    this.plot = div('plot', this.#backdrop, this.canvas, this.cursor);
    this.element = element('section', 'timeline', div('bar', this.#summary, buttons), this.plot);
    this.element.ariaLabel = 'Timeline';
    listenToDragging(this);
    new ResizeObserver(() => {
      if (this.plot.clientWidth === this.width) return;
      this.width = 0;
      this.render();
    }).observe(this.plot);
  }

  render() {
    this.element.hidden = !this.chosen.isTimed;
    if (this.element.hidden) return;
    this.cursor.hidden = true;
    // Asking costs a layout, so it is left to the observer once the width is known.
    this.width ||= this.plot.clientWidth;
    if (!this.width) return;
    fill(this.#summary, [...this.#describeRanges(), ...this.#legend()]);
    const {width, height, bars, chosen: {window}} = this;
    setPixels(this.plot, {height});
    this.cached('painted', [bars, width, height, window.from, window.to, devicePixelRatio], () => this.#paintWeights());
    this.#paintRanges();
  }

  get height() {
    return this.scene.state.heat ? HEAT_TOP + HEAT_HEIGHT + 4 : BARS_HEIGHT + AXIS_HEIGHT;
  }

  /** The rows that stand out. */
  get layers() {
    const {selected, theme} = this.app;
    const {hits, activity} = this.scene;
    const layers = [];
    if (selected?.name && !(selected instanceof Lane)) {
      const label = fitLabel(this.scene.label(selected.name), NAME_COLUMNS);
      layers.push({label, color: theme.chosen, source: activity.through(selected)});
    }
    if (hits) layers.push({label: 'matches', color: theme.highlight, source: activity.matching(hits)});
    return layers;
  }

  /**
   * @param {string} slot
   * @param {import('./rows.js').Grid} grid
   */
  #binsOn(slot, grid) {
    const {layers} = this;
    const [source] = this.scene.activity.sources;
    const inputs = [source, grid.from, grid.step, grid.count, layers[0]?.source, layers[1]?.source, this.app.theme];
    return this.cached(slot, inputs, () => makeBins(source, grid, layers));
  }

  get bars() {
    return this.#binsOn('bars', gridOver(this.chosen.window, barStep(this.chosen, this.width)));
  }

  get #cells() {
    const {column, rows} = heatShape(this.chosen, this.width);
    const {from, count} = gridOver(this.chosen.window, column);
    return {column, rows, ...this.#binsOn('cells', {from, step: column / rows, count: count * rows})};
  }

  /** The ranges in force, the baseline first. */
  get ranges() {
    const {baseline, range, span: whole} = this.chosen;
    const {theme} = this.app;
    const roles = /** @type {const} */ ([['baseline', baseline, theme.baseline], ['range', range, theme.hot]]);
    return roles.flatMap(([role, times, color]) =>
      (times ? {role, color, from: Math.max(times.from, whole.from), to: Math.min(times.to, whole.to)} : []));
  }

  /**
   * Clears a canvas, and gives it the plot's size.
   * @param {HTMLCanvasElement} canvas
   */
  #painterFor(canvas) {
    const {width, height} = this;
    Object.assign(canvas, {width: width * devicePixelRatio, height: height * devicePixelRatio});
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    context.scale(canvas.width / width, canvas.height / height);
    return new StripPainter(context, this.chosen.window, width, this.app.theme);
  }

  #paintWeights() {
    const {width, chosen: {clock, window}} = this;
    const painter = this.#painterFor(this.#backdrop);
    painter.bars(this.bars);
    if (clock) paintAxis(painter.context, ticksOf(clock, window, width), {top: BARS_HEIGHT + 1, width}, painter.colors);
    painter.pauses(this.scene.profile.pauses);
    if (this.scene.state.heat) painter.heat(this.#cells, this.#cells.rows, HEAT_TOP);
  }

  #paintRanges() {
    const {ranges, scene: {state: {heat}}} = this;
    const painter = this.#painterFor(this.canvas);
    if (!ranges.length) return;
    const framed = ranges.map((range) => ({...range, path: painter.barsShape(range)}));
    painter.veil(framed, {top: 0, height: BARS_HEIGHT});
    for (const range of ranges) painter.grips(range, range.color);
    if (!heat) return;
    const shapes = ranges.map((range) => ({...range, path: painter.heatShape(range, this.#cells.column, HEAT_TOP)}));
    painter.veil(shapes, {top: HEAT_TOP, height: HEAT_HEIGHT});
  }

  #describeRanges() {
    const {clock, range, baseline, shownRange, span: whole, baselineScale, frames} = this.chosen;
    if (!clock) return [];
    if (!range && !baseline) {
      const since = clock.timeOfDay(whole.from);
      const length = span('', element('b', '', formatDuration(lengthOf(whole))), since && ` from ${since}`);
      return [length, span('advice', 'Drag to select a range')];
    }
    const share = formatShare(frames.total[0][0], this.chosen.storedTotal);
    const scaled = `scaled by ${+baselineScale.toPrecision(3)} to compare by rate`;
    return [
      range ? this.chip('range', clock.formatRange(range)) : span('', 'The whole'),
      !baseline && span('', `${formatDuration(lengthOf(shownRange))} · ${share} of the whole`),
      !!baseline && this.chip('baseline', `against ${clock.formatRange(baseline)}`),
      baselineScale !== 1 && span('', scaled),
    ];
  }

  /**
   * @param {'range' | 'baseline'} role
   * @param {string} text
   */
  chip(role, text) {
    const {chosen} = this;
    const change = role === 'range' ? NO_RANGES : setRange(chosen, role, null);
    const title = role === 'range' ? 'Show the whole recording (Esc)' : `Stop comparing (${COMMANDS.compare.key})`;
    return button(element('b', '', text), title, () => this.app.update(change), `chip ${role}`);
  }

  #legend() {
    const pauses = describePauses(this.scene.profile.pauses, this.chosen.shownRange);
    const {all, lit} = this.bars;
    const keys = this.layers.map(({label, color}, layer) => {
      const factor = magnification(all, lit[layer].bins);
      return {label: factor > 1 ? `${label}, ${groupDigits(factor)}× as high` : label, color};
    });
    if (pauses) keys.push({label: pauses, color: this.app.theme.pause});
    const {column, rows} = heatShape(this.chosen, this.width);
    const scale = `${formatDuration(column)} down each column, ${formatDuration(column / rows)} a cell`;
    return [
      ...keys.map(({label, color}) => span('', swatch(cssColor(color)), label)),
      this.scene.state.heat && span('advice', scale),
    ];
  }

  /**
   * The bar or the cell at a point of the canvas, or else the nearest.
   * @param {{x: number, y: number}} point
   * @param {boolean} inHeat
   */
  binAt({x, y}, inHeat = this.scene.state.heat && y >= HEAT_TOP) {
    const {window} = this.chosen;
    const {grid, all, lit, rows} = inHeat ? this.#cells : {...this.bars, rows: 1};
    const time = window.from + (Math.max(0, Math.min(this.width - 0.5, x)) * lengthOf(window)) / this.width;
    const row = Math.max(0, Math.min(rows - 1, Math.floor(((y - HEAT_TOP) * rows) / HEAT_HEIGHT)));
    const column = Math.floor((time - grid.from) / (grid.step * rows));
    const index = column * rows + row;
    const from = grid.from + index * grid.step;
    const [left, right] = [column, column + 1].map((edge) => this.xOf(grid.from + edge * rows * grid.step));
    const [top, height] = inHeat ? [HEAT_TOP + (row * HEAT_HEIGHT) / rows, HEAT_HEIGHT / rows] : [0, BARS_HEIGHT];
    const weights = [all, ...lit.map(({bins}) => bins)].map((bins) => bins[index]);
    return {from, to: from + grid.step, time, inHeat, weights, box: {left, top, width: right - left, height}};
  }

  /** @param {number} time */
  xOf(time) {
    const {window} = this.chosen;
    return ((time - window.from) * this.width) / lengthOf(window);
  }

  /**
   * Tells what a bar or a cell holds.
   * @param {ReturnType<Timeline['binAt']> | null} bin
   * @param {MouseEvent} [event]
   */
  hover(bin, event) {
    const {clock, measureFormat} = this.chosen;
    this.cursor.hidden = !bin;
    if (!bin || !event || !clock) return this.app.popups.showTooltip(null);
    setPixels(this.cursor, bin.box);
    const [weight, ...parts] = bin.weights;
    const timeOfDay = clock.timeOfDay(bin.from);
    this.app.popups.showTip([
      span('', element('b', '', clock.formatRange(bin)), timeOfDay && span('muted', ` · ${timeOfDay}`)),
      span('', measureFormat.withUnit(Math.round(weight))),
      ...this.layers.map(({label, color}, index) =>
        span('', swatch(cssColor(color)), `${label} ${formatShare(parts[index], weight)}`)),
      span('muted', describePauses(this.scene.profile.pauses, bin)),
    ], event);
  }
}
