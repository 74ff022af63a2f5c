// Adds up the weight of each function over all its frames.

/**
 * @typedef {import('./frames.js').Frames} Frames
 * @typedef {{self: Float64Array, total: Float64Array}} Tally For one column, the weights of each name's function.
 */

/**
 * @param {number[]} functionOf
 * @param {Frames} frames
 * @param {Float64Array} own The frames' self weights.
 * @param {Float64Array} weights Their totals.
 * @returns {Tally}
 */
export function tallyColumn(functionOf, {name, parent, end, reversed}, own, weights) {
  const nameCount = functionOf.length;
  const self = new Float64Array(nameCount);
  const total = new Float64Array(nameCount);
  // A recursive function counts once for each stack: only outside the frames that were counted already.
  const countedUntil = new Int32Array(nameCount);
  for (let frame = 1; frame < name.length; frame = weights[frame] ? frame + 1 : end[frame]) {
    const id = functionOf[name[frame]];
    if (!reversed) self[id] += own[frame];
    else if (!parent[frame]) self[id] += weights[frame];
    if (frame < countedUntil[id]) continue;
    total[id] += weights[frame];
    countedUntil[id] = end[frame];
  }
  for (let marked = 1; marked < nameCount; marked++) {
    self[marked] = self[functionOf[marked]];
    total[marked] = total[functionOf[marked]];
  }
  return {self, total};
}

/**
 * A tally for each column.
 * @param {number[]} functionOf
 * @param {Frames} frames
 */
export function tallyFunctions(functionOf, frames) {
  return frames.self.map((self, column) => tallyColumn(functionOf, frames, self, frames.total[column]));
}

/**
 * The functions that have weight, the costliest first. In a differential, the most changed first, and last
 * those whose change is within noise.
 * @param {Tally[]} tallies
 * @param {'self' | 'total'} key
 * @param {Uint8Array | null} hits If given, only the functions of these names are wanted.
 * @param {number[]} functionOf
 * @param {Tally} [margins]
 */
export function rankFunctions([after, before], key, hits, functionOf, margins) {
  const isWanted = new Uint8Array(functionOf.length);
  functionOf.forEach((id, name) => (isWanted[id] |= hits ? hits[name] : 1));
  const size = after[key].map((weight, name) => Math.abs(weight - (before ? before[key][name] : 0)));
  const ranked = [];
  for (let name = 1; name < size.length; name++) {
    if ((after.total[name] || before?.total[name]) && isWanted[name]) ranked.push(name);
  }
  const stands = size.map((change, name) => +(!margins || change > margins[key][name]));
  return ranked.sort((a, b) => stands[b] - stands[a] || size[b] - size[a] || after.total[b] - after.total[a]);
}
