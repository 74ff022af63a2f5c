// The flame chart of timed samples: time runs across, and each thread has a lane.
import {Call} from './calls.js';
import {lengthOf} from './clock.js';
import {sumRows} from './rows.js';

/**
 * @typedef {import('./calls.js').Lane} Lane
 * @typedef {import('./layout.js').Box & {node: Call}} Box
 */

/** Lanes share about a window's rows of calls, but each has a few. */
const SHARED_ROWS = 30;
const FEWEST_ROWS = 5;
/** A row tells little if one function has this much of what is drawn in it. */
const COMMON_SHARE = 0.9;
/** The time axis is drawn over the first row. */
const AXIS_ROWS = 1;

/** @param {Box[]} row */
function isCommon(row) {
  /** @type {Map<number, number>} */
  const widths = new Map();
  let total = 0;
  for (const {node, width} of row) {
    widths.set(node.name, (widths.get(node.name) ?? 0) + width);
    total += width;
  }
  return Math.max(...widths.values()) >= COMMON_SHARE * total;
}

export class Chart {
  /** @type {Map<Lane, {top: number, skipped: number, count: number}>} The rows of the lanes that have been placed. */
  #places = new Map();
  /** @type {Box[][]} */
  rows = [];
  width = 0;

  /**
   * @param {import('./calls.js').Calls} calls
   * @param {import('./clock.js').Range} range
   */
  constructor({lanes, laneOf, laneCount, source}, range) {
    this.range = range;
    const weights = sumRows(source, range, laneOf, laneCount);
    /** @param {Lane} lane */
    const weightOf = ({rows}) => weights[laneOf[rows[0]]];
    // A sample that was taken just before the range may reach into it, so a lone lane is never left out.
    this.lanes = lanes.filter((lane) => lanes.length === 1 || weightOf(lane)).sort((a, b) => weightOf(b) - weightOf(a));
    /** How many rows of calls a lane has at most. */
    this.laneRows = Math.max(FEWEST_ROWS, Math.floor(SHARED_ROWS / this.lanes.length));
    if (this.lanes.length < 2) this.laneRows = Infinity;
  }

  /** @param {number} time */
  xOf(time) {
    return ((time - this.range.from) * this.width) / lengthOf(this.range);
  }

  /**
   * Places lane after lane until there are more rows than wanted.
   * @param {number} width
   * @param {number} rowLimit
   */
  layOut(width, rowLimit) {
    if (width !== this.width) {
      this.width = width;
      this.rows = Array.from({length: AXIS_ROWS}, () => []);
      this.#places.clear();
    }
    while (this.rows.length <= rowLimit && this.#places.size < this.lanes.length) {
      this.#addLane(this.lanes[this.#places.size]);
    }
    return this.rows;
  }

  /**
   * A lane that has too many rows shows those from where its stacks part.
   * @param {Lane} lane
   */
  #addLane(lane) {
    const heading = [{node: lane, x: 0, width: this.width}];
    const all = [];
    let common = 0;
    for (let row = this.#rowUnder(heading); row.length; row = this.#rowUnder(row)) {
      if (common === all.length && isCommon(row)) common++;
      if (all.push(row) >= Math.max(0, common - 1) + this.laneRows) break;
    }
    const skipped = Math.max(0, all.length - this.laneRows);
    const rows = all.slice(skipped);
    this.#places.set(lane, {top: this.rows.length, skipped, count: rows.length});
    for (const row of [heading, ...rows, []]) {
      for (const {node} of row) node.depth = this.rows.length;
      this.rows.push(row);
    }
  }

  /**
   * A call that is thinner than a pixel gets one if that is free, so that rare events show.
   * @param {Box[]} row
   */
  #rowUnder(row) {
    const boxes = [];
    for (const box of row) {
      let free = box.x;
      for (const node of box.node.children) {
        if (node.end <= this.range.from || node.start >= this.range.to) continue;
        const left = Math.round(this.xOf(node.start));
        const right = Math.min(box.x + box.width, Math.max(left + 1, Math.round(this.xOf(node.end))));
        const x = Math.max(left, free);
        if (right <= x) continue;
        boxes.push({node, x, width: right - x});
        free = right;
      }
    }
    return boxes;
  }

  /**
   * Where a call stands, whether or not it is wide enough to be drawn; null if it has no place in view.
   * @param {import('./tree.js').TreeNode} node
   * @returns {Box | null}
   */
  boxOf(node) {
    const place = node instanceof Call && this.#places.get(node.lane);
    if (!place || node.level > place.skipped + place.count) return null;
    // A frame that its lane leaves out is marked on the lane's heading.
    node.depth = place.top + Math.max(0, node.level - place.skipped);
    if (!node.level) return {node, x: 0, width: this.width};
    const x = Math.max(0, this.xOf(node.start));
    const width = Math.min(this.width, this.xOf(node.end)) - x;
    return width >= 0 ? {node, x, width} : null;
  }

  /**
   * The lane that has one of two rows of samples.
   * @param {number[]} rowSpan
   */
  laneOf(rowSpan) {
    return this.lanes.find(({rows}) => rowSpan.some((row) => rows.includes(row)));
  }

  /**
   * The box in the next row that is nearest to a call, in its own lane or the next.
   * @param {import('./tree.js').TreeNode} node
   * @param {boolean} upward
   */
  aboveOrBelow(node, upward) {
    const {x = 0, width = 0} = this.boxOf(node) ?? {};
    const rows = this.layOut(this.width, node.depth + 2);
    const under = (upward ? rows.slice(0, node.depth).reverse() : rows.slice(node.depth + 1))
      .map((row) => row.filter((box) => box.x < x + width && box.x + box.width > x))
      .find((boxes) => boxes.length);
    return under?.sort((a, b) => b.width - a.width)[0].node ?? node;
  }

  /**
   * The calls in view that have a name that was searched for, lane by lane and from left to right.
   * @param {Uint8Array} hits
   */
  listHits(hits) {
    const found = this.layOut(this.width, Infinity).flat().map(({node}) => node).filter(({name}) => hits[name]);
    return found.sort((a, b) => a.lane.depth - b.lane.depth || a.start - b.start || a.level - b.level);
  }
}
