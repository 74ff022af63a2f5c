// Decodes one metric: the tree of its stacks, and its samples as rows.
import {makeTree} from './frames.js';
import {Varints, unpackAll} from './sections.js';

/**
 * The members of the head that the viewer uses. docs/svg-format.md has them all.
 * @typedef {object} MetricHead
 * @property {string} name
 * @property {string} alias
 * @property {string} title
 * @property {string} unit
 * @property {number} decimals
 * @property {string} countTitle
 * @property {string} countUnit
 * @property {number} period
 * @property {string[]} columns
 * @property {number} frames
 * @property {number} firstName
 * @property {number} rows
 * @property {boolean} ordered
 * @property {boolean} timed
 * @property {boolean} exact
 * @property {number} bucket
 * @property {number} origin
 * @property {number} grain
 *
 * A metric's samples, as columns. Times are nanoseconds from the recording's start.
 * @typedef {object} Rows
 * @property {Int32Array} frame Where the stack ends, in the stored tree.
 * @property {Int32Array} labels
 * @property {Float64Array[]} weights One array for each side of a differential.
 * @property {Float64Array} counts
 * @property {Float64Array} times Empty if they are not known.
 * @property {Float64Array | null} durations
 *
 * @typedef {object} Metric
 * @property {MetricHead} head
 * @property {import('./frames.js').Tree} tree Its names are the stored ones, which tell a function's lines apart.
 * @property {Rows} rows
 * @property {Uint8Array} noise Columns of varints, with one for each row.
 */

const SECTIONS = ['tree', 'references', 'leaves', 'labels', 'times', 'durations', 'counts', 'weights', 'noise'];
const RECENT_CALLEES = 4;
const CODE_REFERENCE = 4;
const IS_LEAF = 8;

/**
 * One loop, because it runs millions of times before anything can be shown.
 * @param {MetricHead} head
 * @param {number} nameCount
 * @param {Record<string, Varints>} sections
 */
function readTree(head, nameCount, {tree, references}) {
  const name = new Int32Array(head.frames);
  const parent = new Int32Array(head.frames);
  const leaves = new Int32Array(head.frames);
  const recent = new Int32Array(nameCount * RECENT_CALLEES);
  // A frame stands here once for each child that it still awaits.
  const awaiting = new Int32Array(head.frames);
  let awaited = 1;
  let leafCount = 0;
  let unusedName = head.firstName;
  for (let frame = 0; frame < name.length; frame++) {
    const entry = tree.next();
    const code = entry & 7;
    parent[frame] = awaiting[--awaited];
    const list = name[parent[frame]] * RECENT_CALLEES;
    if (code < RECENT_CALLEES) {
      name[frame] = recent[list + code];
    } else if (frame) {
      for (let at = list + RECENT_CALLEES - 1; at > list; at--) recent[at] = recent[at - 1];
      recent[list] = name[frame] = code === CODE_REFERENCE ? references.next() : unusedName++;
    }
    if (entry & IS_LEAF) leaves[leafCount++] = frame;
    for (let children = entry >>> 4; children > 0; children--) awaiting[awaited++] = frame;
  }
  if (awaited) throw new Error('the embedded profile is damaged');
  return {tree: makeTree(name, parent), leaves: leaves.subarray(0, leafCount)};
}

/**
 * @param {Int32Array} leaves
 * @param {number} count
 * @param {Varints} section
 */
function readFrames(leaves, count, section) {
  const frame = new Int32Array(count);
  for (let row = 0, leaf = 0; row < count; row++) {
    leaf += section.step();
    frame[row] = leaves[leaf];
  }
  return frame;
}

/**
 * @param {MetricHead} head
 * @param {Record<string, Varints>} sections
 */
function readTimes(head, sections) {
  const times = new Float64Array(head.timed ? head.rows : 0);
  const durations = sections.durations.isEmpty ? null : new Float64Array(head.rows);
  for (let row = 0, bucket = 0; row < times.length; row++) {
    bucket += sections.times.step();
    times[row] = head.origin + bucket * head.bucket;
    if (!durations) continue;
    durations[row] = sections.durations.next();
    if (durations[row]) times[row] += sections.durations.next();
  }
  return {times, durations};
}

/**
 * @param {MetricHead} head
 * @param {number} count
 * @param {Record<string, Varints>} sections
 */
function readAmounts(head, count, sections) {
  const {period, columns} = head;
  const counts = sections.counts.fill(new Float64Array(count));
  if (period) return {weights: [period === 1 ? counts : counts.map((samples) => samples * period)], counts};
  const grain = head.rows ? head.grain : 1;
  const weights = columns.map(() => new Float64Array(count));
  const [after, before] = weights;
  const section = sections.weights;
  for (let row = 0; row < count && !section.isEmpty; row++) {
    after[row] = section.next() * grain;
    if (before) before[row] = section.next() * grain;
  }
  return {weights, counts};
}

/**
 * A metric that is stored without rows gets one for each leaf.
 * @param {import('./sections.js').TextOf} textOf
 * @param {import('./profile.js').Head} profileHead
 * @param {number} index
 * @returns {Promise<Metric>}
 */
export async function decodeMetric(textOf, profileHead, index) {
  const head = profileHead.metrics[index];
  const bytes = await unpackAll(textOf, SECTIONS.map((section) => `${index}.${section}`));
  const sections = Object.fromEntries(SECTIONS.map((section, at) => [section, new Varints(bytes[at])]));
  const {tree, leaves} = readTree(head, profileHead.names, sections);
  const frame = head.rows ? readFrames(leaves, head.rows, sections.leaves) : leaves;
  const labels = sections.labels.fill(new Int32Array(frame.length));
  const rows = {frame, labels, ...readTimes(head, sections), ...readAmounts(head, frame.length, sections)};
  const {noise, ...decoded} = sections;
  if (!Object.values(decoded).every(({done}) => done)) throw new Error('the embedded profile is damaged');
  return {head, tree, rows, noise: noise.bytes};
}
