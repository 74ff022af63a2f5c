// The calls that timed samples imply. A call lasts for as long as one thread's samples follow each other closely
// and have the same stack up to it. Calls are split into those they make only when someone looks.
import {orderBy, translate} from './frames.js';
import {numberLanes} from './labels.js';
import {StackCursor} from './stacks.js';
import {TreeNode} from './tree.js';

/** @typedef {import('./rows.js').Source} Source */

/** @type {Record<string, number | undefined>} */
const NANOSECONDS = {ns: 1, us: 1e3, µs: 1e3, ms: 1e6, s: 1e9};
/** Samplers are not punctual: a sample may be this share of its length late without leaving a gap. */
const LATENESS = 0.5;
/** Some miss samples of a thread that is running. Where that is the rule, a call goes on across this many at most. */
const MOST_MISSED = 6;

/**
 * The time from one sample to the next that a share of them stay within; 0 if they are all at one time.
 * @param {Float64Array} starts
 * @param {number} share
 */
function spacing(starts, share) {
  const gaps = starts.subarray(1).map((start, at) => start - starts[at]).filter((gap) => gap > 0).sort();
  return gaps[Math.floor((gaps.length - 1) * share)] ?? 0;
}

/** One thread's samples, in order, each with the time that it stands for. */
class Track {
  /**
   * @param {Int32Array} rows
   * @param {Source} source
   * @param {import('./metric.js').MetricHead} head
   */
  constructor(rows, source, head) {
    this.rows = rows;
    this.starts = new Float64Array(rows.length).map((zero, at) => source.rows.times[rows[at]]);
    this.ends = new Float64Array(rows.length);
    /** For each sample, the depth to which it continues the calls of the one before. */
    this.shared = new Int32Array(rows.length);
    this.measure(source.rows, head);
    if (!head.exact) this.#spreadOverBuckets(source, head.bucket);
  }

  /**
   * A sample lasts for its duration or, if its weight is time, for that. Of others only the spacing is known.
   * @param {import('./metric.js').Rows} columns
   * @param {import('./metric.js').MetricHead} head
   */
  measure({durations, weights}, {unit, decimals, bucket}) {
    const timePerWeight = (NANOSECONDS[unit] ?? 0) / 10 ** decimals;
    const usual = timePerWeight ? 0 : spacing(this.starts, 0.5) || bucket;
    this.rows.forEach((row, at) => {
      this.ends[at] = this.starts[at] + (durations?.[row] || weights[0][row] * timePerWeight || usual);
    });
  }

  /**
   * The rows of one bucket have one time, so they share its width by weight.
   * @param {Source} source
   * @param {number} bucket
   */
  #spreadOverBuckets({amounts, rows: {durations}}, bucket) {
    const {rows, starts, ends} = this;
    for (let first = 0, end = 0; first < rows.length; first = Math.max(end, first + 1)) {
      let total = 0;
      const time = starts[first];
      for (end = first; starts[end] === time && !durations?.[rows[end]]; end++) total += amounts[rows[end]];
      for (let at = first, passed = 0; at < end; at++) {
        starts[at] = time + (bucket * passed) / total;
        passed += amounts[rows[at]];
        const share = time + (bucket * passed) / total;
        ends[at] = end - first > 1 ? share : Math.max(share, ends[at]);
      }
    }
  }

  /**
   * Joins each sample to the one before, unless the thread was idle between them.
   * @param {StackCursor} cursor
   * @param {Int32Array} frameOf
   * @param {Float64Array | null} durations These are exact, so nothing is added to them.
   */
  join(cursor, frameOf, durations) {
    const {rows, starts, ends, shared} = this;
    const wide = spacing(starts, 0.75);
    cursor.moveTo(frameOf[rows[0]]);
    for (let at = 1; at < rows.length; at++) {
      const depth = cursor.moveTo(frameOf[rows[at]]);
      const length = durations?.[rows[at - 1]] ? 0 : ends[at - 1] - starts[at - 1];
      const gap = starts[at] - ends[at - 1];
      const isPunctual = gap <= LATENESS * length;
      if (isPunctual || gap <= MOST_MISSED * Math.min(length, wide - length)) shared[at] = depth;
      if (isPunctual && length) ends[at - 1] = starts[at];
    }
  }
}

/** Its range, `from` and `to`, is of its lane's samples. Its `depth` is the row in which it is drawn. */
export class Call extends TreeNode {
  start = Infinity;
  end = -Infinity;

  /**
   * @param {TreeNode} parent
   * @param {number} name
   * @param {Lane} [lane]
   */
  constructor(parent, name, lane) {
    super(parent.tree, parent, name);
    this.lane = lane ?? /** @type {Lane} */ (/** @type {Call} */ (this));
    /** @type {number} How deep in its stack it is. A lane is at 0. */
    this.level = parent instanceof Call ? parent.level + 1 : 0;
  }

  get rowSpan() {
    return [this.lane.rows[this.from], this.lane.rows[this.to - 1]];
  }

  /** Without the lane, which is no frame. */
  get path() {
    return super.path.filter((node) => !(node instanceof Lane));
  }

  /** @returns {Call[]} */
  get children() {
    return /** @type {Call[]} */ (this.expanded ??= this.lane.split(this));
  }
}

export class Lane extends Call {
  /** @type {Track | undefined} */
  #track = undefined;

  /**
   * @param {Calls} calls
   * @param {TreeNode} root
   * @param {Int32Array} rows
   */
  constructor(calls, root, rows) {
    const labels = calls.profile.labelSets[calls.source.rows.labels[rows[0]]].values;
    const tid = labels.get('tid');
    super(root, calls.profile.intern([labels.get('thread') ?? 'thread', tid && `(${tid})`].filter(Boolean).join(' ')));
    this.calls = calls;
    this.labels = labels;
    this.rows = rows;
    this.to = rows.length;
    for (const row of rows) this.total += calls.source.amounts[row];
  }

  /** @param {Call} call */
  split(call) {
    const {rows, calls: {source, frameOf, cursor, head}} = this;
    if (!this.#track) {
      this.#track = new Track(rows, source, head);
      this.#track.join(cursor, frameOf, source.rows.durations);
    }
    const {starts, ends, shared} = this.#track;
    /** @type {Call[]} */
    const children = [];
    for (let at = call.from, child; at < call.to; at++) {
      const frame = frameOf[rows[at]];
      if (cursor.depths[frame] <= call.level) continue;
      if (!child || shared[at] <= call.level) {
        cursor.moveTo(frame);
        children.push((child = new Call(call, cursor.names[call.level + 1], this)));
        child.from = at;
        child.start = starts[at];
      }
      child.to = at + 1;
      child.end = Math.max(child.end, ends[at]);
      child.total += source.amounts[rows[at]];
      if (cursor.depths[frame] === child.level) child.own += source.amounts[rows[at]];
    }
    return children;
  }
}

export class Calls {
  /**
   * @param {import('./profile.js').Profile} profile
   * @param {import('./metric.js').MetricHead} head
   * @param {import('./skeleton.js').Skeleton} skeleton
   * @param {Source} source
   * @param {TreeNode} root The node that the lanes hang from.
   */
  constructor(profile, head, {tree, frameOf}, source, root) {
    this.profile = profile;
    this.head = head;
    this.frameOf = frameOf;
    this.source = source;
    this.cursor = new StackCursor(tree);
    const {numberOf, count} = numberLanes(profile.labelSets);
    const laneOf = (this.laneOf = translate(source.rows.labels, numberOf));
    this.laneCount = count;
    const order = orderBy(laneOf, count).filter((row) => source.amounts[row]);
    /** @type {Lane[]} */
    this.lanes = [];
    for (let first = 0, end = 1; end <= order.length; end++) {
      if (laneOf[order[end]] === laneOf[order[first]]) continue;
      this.lanes.push(new Lane(this, root, order.subarray(first, end)));
      first = end;
    }
  }
}
