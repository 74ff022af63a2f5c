// The part of the profile that a state selects: a metric, its rows with some labels, a range or two. It is summed
// into frames here, ahead of the live filters.
import {Clock, lengthOf} from './clock.js';
import {WeightFormat} from './format.js';
import {makeFrames} from './frames.js';
import {tallyFunctions} from './functions.js';
import {labelKeys, mayBeSlow, parseCondition, passingSets, rootKeys} from './labels.js';
import {amountsOf, findMeasure, findMetric, listMeasures} from './measures.js';
import {Memo} from './memo.js';
import {functionName} from './names.js';
import {Noise, SAMPLED_UNITS, noiseOfRanges, samplingVariances} from './noise.js';
import {endsInTime} from './query.js';
import {Varints} from './sections.js';
import {GRANULARITIES, addRoots, byFunction, coarsen} from './skeleton.js';
import {narrow, sumOf, sumRows} from './rows.js';

/**
 * @typedef {import('./clock.js').Range} Range
 * @typedef {import('./state.js').State} State
 * @typedef {import('./measures.js').Measure} Measure
 * @typedef {import('./rows.js').Source} Source
 * @typedef {(source: Source) => Source} Filter Leaves some rows out.
 */

/** A baseline of another length is scaled, and gets decimals unless its weights are too large to need them. */
const SCALED_DECIMALS = 3;
const LARGE_TOTAL = 1e9;
/** @type {Filter} */
const KEEP_ALL = (source) => source;

export class Selection extends Memo {
  /** @type {Range | null} */
  range = null;
  /** @type {Range | null} The range that the first is compared with. */
  baseline = null;
  /** @type {Range | null} The part of the recording that the timeline is zoomed to. */
  zoomed = null;
  /** @type {string[]} */
  where = [];
  /** @type {string[]} Hide comes before My code and a granularity, which would leave it other frames. */
  #hidden = [];
  /** @type {Map<string, boolean>} For the conditions that might have frozen the page, whether they do not. */
  #isQuick = new Map();

  /**
   * @param {import('./profile.js').Profile} profile
   * @param {import('./profile.js').Settings} settings
   */
  constructor(profile, settings) {
    super();
    const {head} = profile;
    this.profile = profile;
    this.negate = settings.negate;
    this.measures = listMeasures(head, settings);
    this.measure = this.#measureFor({event: head.metrics[0].name, weight: head.view.counts ? 'count' : ''});
    this.firstMeasure = this.measure;
    // Samples that were all taken at one moment have no course to show.
    this.clock = head.clock && lengthOf(head.clock) > 1 ? new Clock(head.clock) : undefined;
    this.keys = labelKeys(profile.labelSets);
    this.hasLibraries = profile.lines.some((line, name) => profile.isLibrary(name));
    // The ids are part of the thread's frame, so they bring that in where the format has no root of its own.
    const needsThread = (head.view.pid || head.view.tid) && this.keys.includes('thread') && !this.keysAtRoot('').length;
    const groupBy = head.view.groupBy ?? (needsThread ? 'thread' : '');
    this.shape = {granularity: head.view.granularity || 'function', own: false, groupBy};
  }

  /** @param {{event: string, weight: string}} state */
  #measureFor(state) {
    return findMeasure(this.profile.head, this.measures, state);
  }

  /**
   * Whether --event would find a metric by this name.
   * @param {string} event
   */
  has(event) {
    return findMetric(this.profile.head, event) >= 0;
  }

  /**
   * What must be waited for before a state can be chosen, if anything.
   * @param {State} state
   */
  loading(state) {
    const {metric} = this.#measureFor(state);
    const untried = state.where.filter((text) => !this.#isQuick.has(text) && mayBeSlow(text));
    if (this.profile.metrics[metric] && !untried.length) return null;
    return Promise.all([this.profile.load(metric), ...untried.map((text) => this.#tryOut(text))]);
  }

  /** @param {string} text A condition. */
  async #tryOut(text) {
    const condition = parseCondition(text);
    const values = this.profile.labelSets.map((set) => set.values.get(condition?.key ?? '') ?? '');
    this.#isQuick.set(text, !!condition && (await endsInTime(condition.pattern, values)));
  }

  /**
   * Selects what a state asks for, and returns the part of it that this profile can honour.
   * @param {State} state
   */
  choose(state) {
    const {keys} = this;
    const {event, weight} = (this.measure = this.#measureFor(state));
    const clock = this.isTimed ? this.clock : undefined;
    this.range = clock?.parseRange(state.start, state.end) ?? null;
    this.baseline = clock?.parseRange(state.diffStart, state.diffEnd) ?? null;
    this.zoomed = clock?.parseRange(state.window[0] ?? '', state.window[1] ?? '') ?? null;
    this.where = state.where.filter((text) =>
      keys.includes(parseCondition(text)?.key ?? '') && this.#isQuick.get(text) !== false);
    const canGroup = this.keysAtRoot(state.groupBy).every((key) => keys.includes(key));
    this.shape = {
      granularity: GRANULARITIES.includes(state.granularity) ? state.granularity : 'function',
      own: state.own && this.hasLibraries,
      groupBy: canGroup ? state.groupBy : '',
    };
    this.#hidden = state.hide.map(functionName);
    return {
      event,
      weight,
      where: this.where,
      ...this.shape,
      ...(!this.range && {start: '', end: ''}),
      ...(!this.baseline && {diffStart: '', diffEnd: ''}),
      ...(!this.zoomed && {window: []}),
    };
  }

  get metric() {
    return /** @type {import('./metric.js').Metric} */ (this.profile.metrics[this.measure.metric]);
  }

  get isTimed() {
    return !!this.clock && this.metric.head.timed;
  }

  /** The time that the file holds. */
  get span() {
    return this.clock?.span ?? {from: 0, to: 0};
  }

  /** The time that the graph shows. */
  get shownRange() {
    return (this.range && this.clock?.clip(this.range)) ?? this.span;
  }

  /** The time that the timeline shows. */
  get window() {
    return (this.zoomed && this.clock?.clip(this.zoomed)) ?? this.span;
  }

  /**
   * The keys of the labels that a grouping puts at the root.
   * @param {string} groupBy
   */
  keysAtRoot(groupBy = this.shape.groupBy) {
    return [...new Set(this.profile.labelSets.flatMap((set) => rootKeys(set, groupBy)))];
  }

  /**
   * The opposite.
   * @param {string[]} keys
   */
  groupingFor(keys) {
    return keys.join() === this.keysAtRoot('').join() ? '' : keys.join() || 'none';
  }

  /** The stored frames, by function. */
  get plainSkeleton() {
    return this.cached('plain', [this.metric], () => byFunction(this.profile, this.metric));
  }

  get skeleton() {
    const {profile, metric, shape} = this;
    const inputs = [metric, shape.granularity, shape.own && shape.groupBy, this.#hidden.join('\n')];
    const coarse = shape.own || shape.granularity !== 'function'
      ? this.cached('coarse', inputs, () => coarsen(profile, metric, shape, this.#hidden))
      : this.plainSkeleton;
    return this.cached('skeleton', [coarse, shape.groupBy], () =>
      addRoots(profile, coarse, metric.rows.labels, shape.groupBy));
  }

  /**
   * A loaded measure's rows that pass some conditions, for each stored column.
   * @param {Measure} measure
   * @param {string[]} where
   * @returns {Source[]}
   */
  sourcesOf(measure, where) {
    const metric = /** @type {import('./metric.js').Metric} */ (this.profile.metrics[measure.metric]);
    const {rows} = metric;
    const sources = amountsOf(metric, measure).map((amounts) => ({rows, amounts, counts: measure.counts}));
    // --negate says that the input has its sides swapped. From here on, the first column is always "after".
    if (this.negate) sources.reverse();
    if (!where.length) return sources;
    const passing = passingSets(this.profile.labelSets, where);
    return sources.map((source) => narrow(source, rows.labels, passing));
  }

  get sources() {
    const {measure, where} = this;
    return this.cached('sources', [measure, JSON.stringify(where)], () => this.sourcesOf(measure, where));
  }

  /** The measure's weight before any range or label is chosen. */
  get storedTotal() {
    return this.cached('storedTotal', [this.measure], () => sumOf(this.sourcesOf(this.measure, [])[0].amounts));
  }

  /** Whether this is all that the command line's picture shows, and no more. */
  get isFirst() {
    return this.measure === this.firstMeasure && !this.range && !this.baseline && !this.where.length;
  }

  /** Writes the rows' weights. The frames' may have more decimals. */
  get measureFormat() {
    return this.cached('format', [this.measure], () => new WeightFormat(this.measure.decimals, this.measure));
  }

  /**
   * @param {Source} source
   * @param {Range | null} range
   */
  #sum(source, range) {
    const {tree, frameOf} = this.skeleton;
    return sumRows(source, range, frameOf, tree.name.length);
  }

  /**
   * Sums the rows that a filter leaves into frames.
   * @param {Filter} filter
   * @returns {import('./frames.js').Frames}
   */
  weigh(filter, range = this.range, baseline = this.baseline) {
    if (baseline) return this.#compare(filter, baseline);
    const frames = makeFrames(this.skeleton.tree, this.sources.map((source) => this.#sum(filter(source), range)));
    const {noise} = this.measure;
    return noise ? {...frames, evidence: this.#storedEvidence(filter, noise, frames.self)} : frames;
  }

  /** The frames of the whole recording, whatever the ranges. */
  get allTime() {
    return this.cached('allTime', [this.skeleton, this.sources], () => this.weigh(KEEP_ALL, null, null));
  }

  /**
   * @param {Filter} filter
   * @param {import('./noise.js').NoiseSettings} noise
   * @param {Float64Array[]} self
   */
  #storedEvidence(filter, {hasCounts, runs}, self) {
    const {rows, noise} = this.metric;
    const section = new Varints(noise);
    const nextColumn = (scale = 1) => {
      const amounts = new Float64Array(rows.frame.length).map(() => section.next() * scale);
      return this.#sum(filter({rows, amounts, counts: false}), null);
    };
    const variances = self.map((weights) =>
      hasCounts ? samplingVariances(weights, nextColumn()) : new Float64Array(weights.length));
    return [...variances, ...runs.map(({scale}) => nextColumn(scale))];
  }

  /**
   * How many samples end in each frame within a range.
   * @param {Filter} filter
   * @param {Range | null} range
   */
  #countsIn(filter, range) {
    const [{rows, amounts}] = this.sources;
    const counts = this.cached('counts', [amounts], () => rows.counts.map((count, row) => (amounts[row] ? count : 0)));
    return this.#sum(filter({rows, amounts: counts, counts: true}), range);
  }

  /** Null where nothing is known of it. */
  get noise() {
    const {frames, measure, range, baseline, profile} = this;
    return this.cached('noise', [frames], () => {
      if (!frames.evidence) return null;
      if (measure.noise) return new Noise(measure.noise, frames);
      const counts = [range, baseline].map((part) => sumOf(this.#countsIn(KEEP_ALL, part)));
      return new Noise(noiseOfRanges(frames, tallyFunctions(profile.functionOf, frames), counts), frames);
    });
  }

  /** What the baseline's weights are multiplied by, so that two ranges of different lengths compare by rate. */
  get baselineScale() {
    const {clock, baseline} = this;
    return clock && baseline ? lengthOf(this.shownRange) / lengthOf(clock.clip(baseline)) : 1;
  }

  /** How many more decimals the frames' weights have than the rows'. */
  get addedDecimals() {
    return this.baselineScale !== 1 && this.storedTotal < LARGE_TOTAL ? SCALED_DECIMALS : 0;
  }

  get frames() {
    const {skeleton, sources, range, baseline} = this;
    if (!range && !baseline) return this.allTime;
    return this.cached('frames', [skeleton, sources, range?.from, range?.to, baseline?.from, baseline?.to], () =>
      this.weigh(KEEP_ALL));
  }

  /**
   * @param {Filter} filter
   * @param {Range} baseline
   * @returns {import('./frames.js').Frames}
   */
  #compare(filter, baseline) {
    const unit = 10 ** this.addedDecimals;
    const source = filter(this.sources[0]);
    const [after, before] = [this.range, baseline].map((range) => this.#sum(source, range));
    const self = [scaleWeights(after, unit), scaleWeights(before, unit * this.baselineScale)];
    const frames = makeFrames(this.skeleton.tree, self);
    if (!SAMPLED_UNITS.includes(this.metric.head.countUnit)) return frames;
    const evidence = [this.range, baseline].map((range, column) =>
      samplingVariances(self[column], this.#countsIn(filter, range)));
    return {...frames, evidence};
  }
}

/**
 * Scales in place. What rounding takes from one weight goes to the next, so no subtree is off by more than 1.
 * @param {Float64Array} weights
 * @param {number} factor
 */
function scaleWeights(weights, factor) {
  for (let frame = 0, owed = 0; factor !== 1 && frame < weights.length; frame++) {
    if (!weights[frame]) continue;
    const exact = weights[frame] * factor + owed;
    weights[frame] = Math.max(0, Math.round(exact));
    owed = exact - weights[frame];
  }
  return weights;
}
