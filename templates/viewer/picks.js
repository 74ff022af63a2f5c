// The values of one label, as the side panel lists them, and the filters that pick some of them.
import {conditionFor, numberSets, parseCondition, passingSets} from './labels.js';
import {binRows, sumRows} from './rows.js';

/**
 * @typedef {import('./selection.js').Selection} Selection
 *
 * One value, or a pool of threads.
 * @typedef {object} Entry
 * @property {string} text Empty for the samples that lack the label.
 * @property {number[]} sets The sets of labels that have it.
 * @property {number} total In the whole recording.
 * @property {Entry[]} members A pool's threads.
 */

/** The threads' list stands for these too. */
const THREAD_KEYS = ['thread', 'pool', 'tid'];

/**
 * The keys that have a list of their own, the threads' first.
 * @param {Selection} chosen
 */
export function listedKeys({keys}) {
  return keys.includes('thread') ? ['thread', ...keys.filter((key) => !THREAD_KEYS.includes(key))] : keys;
}

/**
 * @param {Selection} chosen
 * @param {string} key
 * @param {number[]} sets
 * @param {Float64Array} totals For each set.
 * @returns {Entry[]} The heaviest first.
 */
function entriesBy({profile}, key, sets, totals) {
  /** @type {Map<string, Entry>} */
  const entries = new Map();
  for (const set of sets) {
    const text = profile.labelSets[set].values.get(key) ?? '';
    const entry = entries.get(text) ?? {text, sets: [], total: 0, members: []};
    entry.sets.push(set);
    entry.total += totals[set];
    entries.set(text, entry);
  }
  return [...entries.values()].sort((a, b) => b.total - a.total);
}

/**
 * A condition that names the values of the wanted sets. A label that is missing has no value to name, so to let it
 * pass, it is the others that are named.
 * @param {import('./labels.js').LabelSet[]} sets
 * @param {boolean[]} wanted
 * @param {string} key
 */
function conditionPassing(sets, wanted, key) {
  const negated = sets.some(({values}, set) => wanted[set] && !values.has(key));
  const named = sets.flatMap(({values}, set) => (wanted[set] === negated ? [] : values.get(key) ?? []));
  return conditionFor(key, [...new Set(named)], negated);
}

export class LabelList {
  /**
   * A list leaves its own filters out of its weights, so that what is not picked can still be seen.
   * @param {import('./scene.js').Scene} scene
   * @param {string} key
   */
  constructor({chosen, activity}, key) {
    const {labelSets} = chosen.profile;
    const ownKeys = key === 'thread' ? THREAD_KEYS : [key];
    /** @param {string} text */
    const isOwn = (text) => ownKeys.includes(parseCondition(text)?.key ?? '');
    this.chosen = chosen;
    this.key = key;
    this.otherFilters = chosen.where.filter((text) => !isOwn(text));
    /** A flag for each set; null while the list has no filter. */
    this.picked = chosen.where.some(isOwn) ? passingSets(labelSets, chosen.where.filter(isOwn)) : null;
    this.source = activity.filter(chosen.sourcesOf(chosen.measure, this.otherFilters)[0]);
    const totals = this.weigh(null);
    const sets = [...labelSets.keys()].filter((set) => totals[set]);
    this.entries = entriesBy(chosen, key === 'thread' ? 'pool' : key, sets, totals).map((entry) => {
      const members = entriesBy(chosen, key, entry.sets, totals);
      return members.length > 1 ? {...entry, members} : members[0];
    });
  }

  /**
   * Each set's weight.
   * @param {import('./clock.js').Range | null} range
   */
  weigh(range) {
    return sumRows(this.source, range, this.source.rows.labels, this.chosen.profile.labelSets.length);
  }

  /**
   * The weight over time of each of some entries, no two of which have a set in common.
   * @param {Entry[]} entries
   * @param {import('./rows.js').Grid} grid
   */
  bin(entries, grid) {
    const texts = this.chosen.profile.labelSets.map(() => '');
    entries.forEach(({sets}, index) => sets.forEach((set) => (texts[set] = String(index))));
    const groups = numberSets(texts);
    const bins = binRows(this.source, grid, groups);
    return new Map(entries.map((entry) => [entry, bins[groups.numberOf[entry.sets[0]]]]));
  }

  /**
   * @param {Entry} entry
   * @returns {'true' | 'false' | 'mixed'}
   */
  pickOf({sets}) {
    const count = sets.filter((set) => this.picked?.[set]).length;
    return count === sets.length ? 'true' : count ? 'mixed' : 'false';
  }

  /**
   * The filters after an entry has been picked or, if it was, put back.
   * @param {Entry} entry
   */
  toggle(entry) {
    const {labelSets} = this.chosen.profile;
    const entryKey = entry.members.length ? 'pool' : this.key;
    const isPicking = this.pickOf(entry) !== 'true';
    const wanted = labelSets.map(({values}, set) =>
      ((values.get(entryKey) ?? '') === entry.text ? isPicking : !!this.picked?.[set]));
    if (!wanted.includes(true)) return this.otherFilters;
    const byValue = conditionPassing(labelSets, wanted, this.key);
    // Whole pools are shorter to name than their threads.
    const byPool = conditionPassing(labelSets, wanted, 'pool');
    const poolsFit = passingSets(labelSets, [byPool]).every((flag, set) => flag === +wanted[set]);
    const isShorter = byPool.split('|').length < byValue.split('|').length;
    return [...this.otherFilters, poolsFit && isShorter ? byPool : byValue];
  }
}
