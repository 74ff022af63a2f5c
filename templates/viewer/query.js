// Finds the names that a query means, as text or as a regular expression.
import {shortForms} from './label.js';
import {functionName, shownName} from './names.js';

/**
 * @typedef {object} Found
 * @property {Uint8Array} hits A flag for each name. The root is not a function, so it never matches.
 * @property {'text' | 'pattern'} takenAs
 * @property {string} problem Why there are no hits, if that is not for want of matches.
 * @property {Promise<void>} [pending] Settles once a worker has filled in the members above.
 */

const PATTERN_SYNTAX = /[\\^$.*+?()[\]{}|]/;
/** Without any of these, a pattern cannot backtrack. */
const MAY_BACKTRACK = /[*+?{(]/;
const REPEATED_GROUP = /\)[*+{]/;
const PATIENCE_MILLISECONDS = 5000;
const TOO_SLOW = 'This pattern takes too long: try it without a repeat inside a repeat';

/**
 * Names that hold the text, in full or in a shortened form that a box may show.
 * @param {string[]} names
 * @param {string} query
 * @param {boolean} matchCase
 */
function findText(names, query, matchCase) {
  /** @param {string} text */
  const literally = (text) => new RegExp(text.replace(/[^\w\s]/g, '\\$&'), matchCase ? '' : 'i');
  const label = query.replace(/(.)…$/, '$1');
  const whole = literally(label);
  // Shortening is slow, and only drops parts. So it is tried only on names that have each word of the query.
  const words = /^[A-Z]?[a-z\d_]*$/.test(label) ? [] : label.split(/\W|(?=[A-Z])/).map(literally);
  const meant = functionName(query);
  const hits = new Uint8Array(names.length);
  for (let name = 1; name < names.length; name++) {
    const text = shownName(names[name]);
    if (whole.test(text) || names[name] === meant) hits[name] = 1;
    else if (words.length && words.every((word) => word.test(text))) {
      hits[name] = +shortForms(text).some((form) => whole.test(form));
    }
  }
  return hits;
}

/**
 * A worker runs this from its source, so it must use nothing outside itself.
 * @param {string[]} labels
 * @param {RegExp} pattern
 */
function testLabels(labels, pattern) {
  const hits = new Uint8Array(labels.length);
  for (let name = 1; name < labels.length; name++) hits[name] = +pattern.test(labels[name]);
  return hits;
}

/**
 * @param {string} query
 * @param {boolean} matchCase
 */
function compilePattern(query, matchCase) {
  try {
    return new RegExp(query, matchCase ? '' : 'i');
  } catch {
    return null;
  }
}

/** Runs patterns off the page's thread, since only a worker can be stopped in the middle of a match. */
class PatternWorker {
  /** @type {Worker | null} */
  #worker = null;
  /** Runs while the worker is busy. */
  timer = 0;

  /** @param {string[]} labels */
  constructor(labels) {
    this.labels = labels;
  }

  #start() {
    const source = `let labels;
      onmessage = ({data}) => Array.isArray(data) ? labels = data : postMessage((${testLabels})(labels, data));`;
    const worker = new Worker('data:text/javascript,' + encodeURIComponent(source));
    worker.postMessage(this.labels);
    return worker;
  }

  stop() {
    clearTimeout(this.timer);
    this.#worker?.terminate();
    [this.#worker, this.timer] = [null, 0];
  }

  /**
   * Gives null if the pattern takes too long.
   * @param {RegExp} pattern
   */
  test(pattern) {
    // A page that forbids workers still gets the patterns that cannot take exponential time.
    const withoutWorker = () => (REPEATED_GROUP.test(pattern.source) ? null : testLabels(this.labels, pattern));
    return this.#ask(pattern).catch(withoutWorker);
  }

  /**
   * @param {RegExp} pattern
   * @returns {Promise<Uint8Array | null>}
   */
  #ask(pattern) {
    return new Promise((resolve, reject) => {
      const worker = (this.#worker ??= this.#start());
      this.timer = window.setTimeout(() => {
        this.stop();
        resolve(null);
      }, PATIENCE_MILLISECONDS);
      worker.onmessage = ({data}) => {
        clearTimeout(this.timer);
        this.timer = 0;
        resolve(data);
      };
      worker.onerror = (event) => {
        event.preventDefault();
        this.stop();
        reject(event);
      };
      worker.postMessage(pattern);
    });
  }
}

/**
 * Whether the page's own thread can afford to try a pattern on some texts.
 * @param {RegExp} pattern
 * @param {string[]} texts
 */
export async function endsInTime(pattern, texts) {
  const worker = new PatternWorker(['', ...texts]);
  const hits = await worker.test(pattern);
  worker.stop();
  return !!hits;
}

export class NameFinder {
  /** @type {PatternWorker | undefined} */
  #patterns;

  /**
   * @param {string[]} names
   * @param {number[]} functionOf
   */
  constructor(names, functionOf) {
    this.names = names;
    this.functionOf = functionOf;
  }

  /**
   * A function that is found is found in all its frames, whatever their marks.
   * @param {Uint8Array} hits
   */
  #withMarked(hits) {
    return hits.map((hit, name) => hit | hits[this.functionOf[name]]);
  }

  /**
   * Unless `searchAs` says which it is, a query is text if some name holds it, and otherwise a pattern.
   * @param {import('./state.js').State} state
   * @returns {Found | null}
   */
  find({search, searchAs, matchCase}) {
    if (this.#patterns?.timer) this.#patterns.stop();
    const query = search.trim();
    if (!query) return null;
    const pattern = compilePattern(query, matchCase);
    if (searchAs === 'pattern') return this.#findPattern(pattern);
    const hits = this.#withMarked(findText(this.names, query, matchCase));
    const isText = searchAs === 'text' || hits.includes(1) || !pattern || !PATTERN_SYNTAX.test(query);
    return isText ? {hits, takenAs: 'text', problem: ''} : this.#findPattern(pattern);
  }

  /** @param {RegExp | null} pattern */
  #findPattern(pattern) {
    /** @type {Found} */
    const found = {hits: new Uint8Array(this.names.length), takenAs: 'pattern', problem: ''};
    if (!pattern) return {...found, problem: 'Not a valid pattern'};
    const patterns = (this.#patterns ??= new PatternWorker(this.names.map(shownName)));
    if (!MAY_BACKTRACK.test(pattern.source)) {
      return {...found, hits: this.#withMarked(testLabels(patterns.labels, pattern))};
    }
    found.problem = 'Searching…';
    found.pending = patterns.test(pattern).then((hits) => {
      const problem = hits ? '' : TOO_SLOW;
      Object.assign(found, {hits: this.#withMarked(hits ?? found.hits), problem, pending: undefined});
    });
    return found;
  }
}
