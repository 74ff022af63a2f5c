// flamegraph.pl's chart, for samples that have an order but no times: a frame lasts for as long as one sample after
// the other has it.
import {makeFrames} from './frames.js';
import {sumRows} from './rows.js';
import {ReversedCursor, StackCursor, TreeBuilder} from './stacks.js';

/**
 * @param {Int32Array} parent
 * @param {Int32Array} frameOf For each row.
 */
function lastRows(parent, frameOf) {
  const last = new Int32Array(parent.length);
  for (let row = 0; row < frameOf.length; row++) last[frameOf[row]] = row;
  for (let frame = parent.length - 1; frame > 0; frame--) {
    last[parent[frame]] = Math.max(last[parent[frame]], last[frame]);
  }
  return last;
}

/**
 * @param {import('./skeleton.js').Skeleton} skeleton
 * @param {import('./rows.js').Source[]} sources One for each column.
 * @param {number} column The one that gives the widths.
 * @param {Int32Array} laneOf For each set of labels. Frames of another lane never continue.
 * @param {boolean} reversed
 * @returns {import('./frames.js').Frames}
 */
export function unrollChart({tree, frameOf}, sources, column, laneOf, reversed) {
  const {amounts, rows} = sources[column];
  const cursor = new (reversed ? ReversedCursor : StackCursor)(tree);
  const builder = new TreeBuilder();
  const unrolled = new Int32Array(frameOf.length);
  const start = [0];
  const firstRow = [0];
  for (let row = 0, lane = -1, position = 0; row < frameOf.length; row++) {
    if (!amounts[row] && !sources[1 - column]?.amounts[row]) continue;
    if (laneOf[rows.labels[row]] !== lane) cursor.moveTo(0);
    lane = laneOf[rows.labels[row]];
    unrolled[row] = builder.addStack(cursor, cursor.moveTo(frameOf[row]));
    while (start.length < builder.count) {
      start.push(position);
      firstRow.push(row);
    }
    position += amounts[row];
  }
  const frames = makeFrames(builder.finish(), sources.map((source) => sumRows(source, null, unrolled, builder.count)));
  const spans = [Int32Array.from(firstRow), lastRows(frames.parent, unrolled)];
  return {...frames, start: Float64Array.from(start), rows: spans, reversed};
}
