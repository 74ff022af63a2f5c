// Draws the timeline: a strip of bars, the heat map under it, the pauses and the time axis.
import {lengthOf, roundStep} from './clock.js';
import {cssColor, mix} from './color.js';
import {binRows, gridOver, largestOf} from './rows.js';

/**
 * @typedef {import('./clock.js').Range} Range
 * @typedef {import('./rows.js').Source} Source
 *
 * The sums for some bars or cells: of all rows, and of those that stand out.
 * @typedef {{grid: import('./rows.js').Grid, all: Float64Array, lit: {color: number, bins: Float64Array}[]}} Bins
 *
 * @typedef {Record<'page' | 'line' | 'muted' | 'bar' | 'hot' | 'baseline' | 'pause', number>} Colors
 */

export const BARS_HEIGHT = 32;
export const AXIS_HEIGHT = 16;
export const HEAT_HEIGHT = 150;
const PAUSE_HEIGHT = 4;
const LEAST_TICK_DISTANCE = 80;
/** How much of the page's colour covers what is outside the ranges. */
const VEIL = 0.55;
/** A part that would stay under this share of the strip's height is drawn to a larger scale. */
const LEAST_LIT_SHARE = 0.15;
/** The hottest cells are all drawn alike, so that one outlier does not make the rest pale. */
const HEAT_QUANTILE = 0.99;

/**
 * @param {Source} source
 * @param {import('./rows.js').Grid} grid
 * @param {{color: number, source: Source}[]} layers
 * @returns {Bins}
 */
export function makeBins(source, grid, layers) {
  const lit = layers.map((layer) => ({color: layer.color, bins: binRows(layer.source, grid)[0]}));
  return {grid, all: binRows(source, grid)[0], lit};
}

/**
 * How many times too high a part is drawn, so that it can be seen when a small function ran.
 * @param {Float64Array} all
 * @param {Float64Array} part
 */
export function magnification(all, part) {
  const share = largestOf(part) / largestOf(all);
  return share > 0 && share < LEAST_LIT_SHARE ? +(0.6 / share).toPrecision(1) : 1;
}

/**
 * The times and labels of an axis.
 * @param {import('./clock.js').Clock} clock
 * @param {Range} range
 * @param {number} width
 */
export function ticksOf(clock, range, width) {
  const step = roundStep((lengthOf(range) * LEAST_TICK_DISTANCE) / width);
  const {from, count} = gridOver(range, step);
  return Array.from({length: count}, (unused, index) => from + index * step)
    .filter((time) => time >= range.from)
    .map((time) => ({x: Math.round(((time - range.from) * width) / lengthOf(range)), text: clock.format(time, step)}));
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {{x: number, text: string}[]} ticks
 * @param {{top: number, width: number}} place
 * @param {Colors} colors
 */
export function paintAxis(context, ticks, {top, width}, colors) {
  context.font = '11px system-ui, sans-serif';
  for (const {x, text} of ticks) {
    context.fillStyle = cssColor(mix(colors.line, colors.muted, 0.4));
    context.fillRect(x, top, 1, AXIS_HEIGHT - 3);
    context.fillStyle = cssColor(colors.muted);
    if (x + 4 + context.measureText(text).width < width) context.fillText(text, x + 4, top + AXIS_HEIGHT - 4);
  }
}

export class StripPainter {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Range} window The time that the width stands for.
   * @param {number} width
   * @param {Colors} colors
   */
  constructor(context, window, width, colors) {
    this.context = context;
    this.window = window;
    this.width = width;
    this.colors = colors;
  }

  /** @param {number} time */
  xOf(time) {
    const x = ((time - this.window.from) * this.width) / lengthOf(this.window);
    // Far outside, only the side matters.
    return Math.round(Math.max(-2, Math.min(this.width + 2, x)));
  }

  /**
   * Fills the width of a range, and at least a pixel.
   * @param {Range} range
   * @param {number} top
   * @param {number} height
   * @param {number} color
   */
  fill({from, to}, top, height, color, separator = 0) {
    const left = this.xOf(from);
    this.context.fillStyle = cssColor(color);
    this.context.fillRect(left, top, Math.max(1, this.xOf(to) - left - separator), height);
  }

  /** @param {Bins} bins */
  bars({grid, all, lit}) {
    const scale = (BARS_HEIGHT - PAUSE_HEIGHT) / largestOf(all);
    const separator = +((grid.step * this.width) / lengthOf(this.window) >= 5);
    const factors = lit.map(({bins}) => magnification(all, bins));
    all.forEach((weight, bar) => {
      const range = {from: grid.from + bar * grid.step, to: grid.from + (bar + 1) * grid.step};
      // The smaller part goes in front, so that both show.
      const parts = lit.map(({color, bins}, layer) => [bins[bar] * factors[layer], color]).sort((a, b) => b[0] - a[0]);
      const color = mix(this.colors.bar, this.colors.page, lit.length ? 0.35 : 0);
      for (const [part, partColor] of [[weight, color], ...parts]) {
        const height = Math.max(1, Math.round(part * scale));
        if (part) this.fill(range, BARS_HEIGHT - height, height, partColor, separator);
      }
    });
    this.fill(this.window, BARS_HEIGHT, 1, this.colors.line);
  }

  /**
   * Time runs down each column. Where rows stand out, it is their weight that is shown, over a faint whole.
   * @param {Bins} bins
   * @param {number} rows
   * @param {number} top
   */
  heat({grid, all, lit}, rows, top) {
    const {page, bar, hot} = this.colors;
    const layer = lit.at(-1);
    const [fullest, fullestLit] = [all, layer?.bins ?? all].map((bins) => {
      const sorted = bins.filter(Boolean).sort();
      return sorted[Math.floor((sorted.length - 1) * HEAT_QUANTILE)];
    });
    const column = grid.step * rows;
    const separator = +((column * this.width) / lengthOf(this.window) >= 12);
    all.forEach((weight, cell) => {
      if (!weight) return;
      const heat = Math.min(1, weight / fullest);
      let color = heat < 0.6 ? mix(page, bar, 0.1 + heat * 1.5) : mix(bar, hot, (heat - 0.6) / 0.4);
      if (layer) color = mix(page, this.colors.muted, 0.04 + 0.2 * heat);
      if (layer?.bins[cell]) color = mix(color, layer.color, 0.3 + 0.7 * Math.min(1, layer.bins[cell] / fullestLit));
      const from = grid.from + Math.floor(cell / rows) * column;
      const [upper, lower] = [cell % rows, (cell % rows) + 1].map((row) => Math.round((row * HEAT_HEIGHT) / rows));
      this.fill({from, to: from + column}, top + upper, lower - upper, color, separator);
    });
  }

  /**
   * Marks along the top. One that is drawn wider than its pause is paler for it.
   * @param {Range[]} pauses
   */
  pauses(pauses) {
    const pixel = lengthOf(this.window) / this.width;
    for (const pause of pauses) {
      const length = Math.max(2 * pixel, lengthOf(pause));
      this.context.globalAlpha = Math.max(0.4, lengthOf(pause) / length);
      this.fill({from: pause.from, to: pause.from + length}, 0, PAUSE_HEIGHT, this.colors.pause);
    }
    this.context.globalAlpha = 1;
  }

  /**
   * Veils all that the ranges leave, and frames each.
   * @param {{color: number, path: Path2D}[]} shapes
   * @param {{top: number, height: number}} band
   */
  veil(shapes, {top, height}) {
    const {context} = this;
    context.save();
    for (const {path} of shapes) {
      const outside = new Path2D(path);
      outside.rect(-4, top, this.width + 8, height);
      context.clip(outside, 'evenodd');
    }
    context.globalAlpha = VEIL;
    this.fill(this.window, top, height, this.colors.page);
    context.restore();
    for (const {color, path} of shapes) {
      context.strokeStyle = cssColor(color);
      context.stroke(path);
    }
  }

  /** @param {Range} range */
  barsShape({from, to}) {
    const left = this.xOf(from);
    const path = new Path2D();
    path.rect(left + 0.5, 0.5, Math.max(1, this.xOf(to) - left - 1), BARS_HEIGHT);
    return path;
  }

  /**
   * The grips by which a range's ends are dragged.
   * @param {Range} range
   * @param {number} color
   */
  grips({from, to}, color) {
    this.context.fillStyle = cssColor(color);
    for (const x of [this.xOf(from), this.xOf(to) - 1]) this.context.fillRect(x - 2, BARS_HEIGHT / 2 - 6, 5, 12);
  }

  /**
   * A range begins part of the way down one column of the heat map, and ends part of the way down another.
   * @param {Range} range
   * @param {number} column
   * @param {number} top
   */
  heatShape({from, to}, column, top) {
    const [first, last] = [Math.floor(from / column) * column, Math.ceil(to / column - 1) * column];
    const [firstLeft, firstRight, lastLeft, lastRight] =
      [first, first + column, last, last + column].map((time) => this.xOf(time) - 0.5);
    const [start, end, upper, lower] =
      [from - first, to - last, 0, column].map((time) => top + 0.5 + Math.round((time * (HEAT_HEIGHT - 1)) / column));
    const corners = first === last
      ? [[firstLeft, start], [firstRight, start], [firstRight, end], [firstLeft, end]]
      : [[firstLeft, start], [firstRight, start], [firstRight, upper], [lastRight, upper],
        [lastRight, end], [lastLeft, end], [lastLeft, lower], [firstLeft, lower]];
    return new Path2D(`M${corners.join(' ')}z`);
  }
}
