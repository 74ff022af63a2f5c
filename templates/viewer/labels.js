// Sets of labels, such as a thread's name and id: which pass a filter, and which root frames they make.

/**
 * @typedef {object} LabelSet
 * @property {Map<string, string>} values By key.
 * @property {string[]} roots The keys that the format's graphs have as root frames.
 *
 * @typedef {{key: string, negated: boolean, pattern: RegExp}} Condition
 */

const CONDITION = /^(.+?)(!?=)(.*)$/s;
const VALUES_NAMED = 2;

/** @param {string} thread */
function poolOf(thread) {
  return thread.replace(/[-_#.:/ ]*\d*$/, '') || thread;
}

/**
 * @param {string} line
 * @returns {LabelSet}
 */
export function parseLabelSet(line) {
  const values = new Map();
  const roots = [];
  for (const [, mark, key, value] of line.matchAll(/([=^])([^\t]*)\t([^\t]*)\t/g)) {
    values.set(key, value);
    if (mark === '^') roots.push(key);
  }
  if (values.has('thread') && !values.has('pool')) values.set('pool', poolOf(values.get('thread')));
  return {values, roots};
}

/**
 * The keys that a user can choose by, in alphabetical order.
 * @param {LabelSet[]} sets
 */
export function labelKeys(sets) {
  const keys = new Set(sets.flatMap(({values}) => [...values.keys()]));
  keys.delete('lane');
  return [...keys].sort();
}

/**
 * Reads `KEY=RE` or `KEY!=RE`, as --where does. Returns null for anything else.
 * @param {string} text
 * @returns {Condition | null}
 */
export function parseCondition(text) {
  const [, key, sign, source] = CONDITION.exec(text) ?? [];
  try {
    return key ? {key, negated: sign === '!=', pattern: new RegExp(source)} : null;
  } catch {
    return null;
  }
}

/**
 * Whether a condition has a repeat, or several groups. Those that the viewer writes have neither.
 * @param {string} text
 */
export function mayBeSlow(text) {
  return /[*+?{]|\(.*\(/s.test(text.replace(/\\./gs, ''));
}

/**
 * The condition that only these values pass.
 * @param {string} key
 * @param {string[]} values
 */
export function conditionFor(key, values, negated = false) {
  const choices = values.map((value) => value.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|');
  return `${key}${negated ? '!=' : '='}^${values.length > 1 ? `(${choices})` : choices}$`;
}

/**
 * In words: what is asked of which key, and the values or else the pattern.
 * @param {string} text
 */
export function describeCondition(text) {
  const [, key, sign, source] = CONDITION.exec(text) ?? [];
  const list = /^\^\(?((?:\\\W|[^\\^$.*+?()[\]{}])+)\)?\$$/.exec(source)?.[1];
  const values = list?.split(/(?<!\\)\|/).map((value) => value.replace(/\\(.)/g, '$1')) ?? [`/${source}/`];
  const rest = values.length - VALUES_NAMED;
  const named = values.slice(0, VALUES_NAMED).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
  return [`${sign === '=' ? 'Only' : 'Without'} ${key}`, named];
}

/**
 * A flag for each set: whether it passes all the conditions. A label that a set lacks matches nothing.
 * @param {LabelSet[]} sets
 * @param {string[]} where
 */
export function passingSets(sets, where) {
  const conditions = where.flatMap((text) => parseCondition(text) ?? []);
  return Uint8Array.from(sets, ({values}) => +conditions.every(({key, negated, pattern}) =>
    (values.has(key) && pattern.test(values.get(key) ?? '')) !== negated));
}

/**
 * The keys of a set's root frames.
 * @param {LabelSet} set
 * @param {string} groupBy Keys with commas between them, `none`, or empty for the format's own roots.
 */
export function rootKeys({roots}, groupBy) {
  return groupBy === 'none' ? [] : groupBy ? groupBy.split(',').map((key) => key.trim()) : roots;
}

/**
 * The names of a set's root frames.
 * @param {LabelSet} set
 * @param {string} groupBy
 * @param {{pid: boolean, tid: boolean}} ids Which of these a thread's frame shows.
 */
export function rootNames(set, groupBy, {pid, tid}) {
  const {values} = set;
  /** @param {string} key */
  const id = (key) => values.get(key) ?? '?';
  const suffix = tid ? `-${id('pid')}/${id('tid')}` : pid ? `-${id('pid')}` : '';
  return rootKeys(set, groupBy).flatMap((key) => {
    if (values.has(key)) return values.get(key) + (key === 'thread' ? suffix : '');
    return key === 'thread' ? [] : `[no ${key}]`;
  });
}

/**
 * Numbers the sets so that those with equal texts have the same number.
 * @param {string[]} texts One for each set.
 */
export function numberSets(texts) {
  /** @type {Map<string, number>} */
  const numbers = new Map();
  for (const text of texts) numbers.set(text, numbers.get(text) ?? numbers.size);
  return {numberOf: Int32Array.from(texts, (text) => numbers.get(text) ?? 0), count: numbers.size};
}

/**
 * A lane is one thread: it goes by its id where there is one, since threads share names and change them.
 * @param {LabelSet[]} sets
 */
export function numberLanes(sets) {
  return numberSets(sets.map(({values}) =>
    (values.has('tid') ? ['pid', 'tid'] : ['pid', 'lane', 'thread']).map((key) => values.get(key)).join('\t')));
}
