// The embedded profile, which docs/svg-format.md describes. Each metric is decoded when it is first wanted.
import {parseLabelSet} from './labels.js';
import {decodeMetric} from './metric.js';
import {functionName} from './names.js';
import {Varints, unpackAll} from './sections.js';

/**
 * @typedef {object} Head
 * @property {number} names
 * @property {{start: string, length: number, from: number, to: number}} [clock]
 * @property {FirstView} view
 * @property {import('./metric.js').MetricHead[]} metrics
 *
 * @typedef {object} FirstView
 * @property {boolean} reversed
 * @property {boolean} chart
 * @property {boolean} counts
 * @property {string | null} groupBy
 * @property {boolean} pid
 * @property {boolean} tid
 * @property {string} granularity
 *
 * @typedef {{href?: string, target?: string, title?: string}} Attributes
 * @typedef {{file: string, module: string, line: number, firstLine: number}} Origin
 *
 * @typedef {object} Settings
 * @property {string} title
 * @property {string} subtitle
 * @property {string[]} captions
 * @property {import('./measures.js').Shown[]} metrics
 * @property {[string, string][]} legend
 * @property {string} unit
 * @property {number} factor
 * @property {number} total
 * @property {string} nameType
 * @property {string} fontFamily
 * @property {number} fontSize
 * @property {number} fontWidth
 * @property {number} rowHeight
 * @property {number} width
 * @property {boolean} inverted
 * @property {boolean} negate
 * @property {string} sort
 * @property {[string, string] | null} background
 */

const SECTIONS = ['head', 'names', 'kinds', 'labels', 'pauses', 'colors', 'attributes'];
const KIND_BITS = 15;
const IS_LIBRARY = 128;

/**
 * @param {Uint8Array} bytes
 * @returns {import('./clock.js').Range[]}
 */
function readPauses(bytes) {
  const section = new Varints(bytes);
  const pauses = [];
  for (let from = 0; section.at < bytes.length; ) {
    from += section.step();
    pauses.push({from, to: from + section.next()});
  }
  return pauses;
}

/**
 * A name's number is its place in `names`. The stored names come first, and a function that is stored with several
 * lines goes by the first of them. Names that only a view makes, such as a thread's, are added as it makes them.
 */
export class Profile {
  /** @type {(import('./metric.js').Metric | undefined)[]} Those that have been loaded. */
  metrics = [];
  /** @type {Promise<unknown>[]} */
  #loads = [];
  /** @type {Map<string, number> | undefined} */
  #numbers = undefined;
  /** @type {number[]} For each name that a view made, the name whose colour it has. */
  #lookalikes = [];
  /** @type {number[]} */
  knownFunctions = [0];

  /**
   * @param {import('./sections.js').TextOf} textOf
   * @param {Uint8Array[]} sections
   */
  constructor(textOf, [head, names, kinds, labels, pauses, colors, attributes]) {
    const decoder = new TextDecoder();
    this.textOf = textOf;
    /** @type {Head} */
    this.head = JSON.parse(decoder.decode(head));
    const nameText = decoder.decode(names);
    this.lines = nameText.split('\n', this.head.names);
    this.hasOrigins = nameText.includes('\t');
    /** Whether a file or a module can be told of any name. */
    this.hasPlaces = /[\t.:`]/.test(nameText);
    /** With any final `_[k]`. */
    this.names = this.hasOrigins ? this.lines.map((line) => line.split('\t', 1)[0]) : [...this.lines];
    this.marks = kinds;
    this.colors = colors;
    /** @type {Record<number, Attributes | undefined>} */
    this.attributes = JSON.parse(decoder.decode(attributes) || '{}');
    this.labelSets = decoder.decode(labels).replace(/\n$/, '').split('\n').map(parseLabelSet);
    this.pauses = readPauses(pauses);
  }

  /** @param {number} index */
  load(index) {
    this.#loads[index] ??= decodeMetric(this.textOf, this.head, index).then((metric) => (this.metrics[index] = metric));
    return this.#loads[index];
  }

  /**
   * The number of a name, which is added if it is new.
   * @param {string} text
   * @param {number} lookalike The name whose colour and kind it then takes; 0 for none.
   */
  intern(text, lookalike = 0) {
    const {names} = this;
    if (!this.#numbers) {
      this.#numbers = new Map();
      for (let name = names.length - 1; name > 0; name--) this.#numbers.set(names[name], name);
    }
    const known = this.#numbers.get(text);
    if (known) return known;
    this.#numbers.set(text, names.length);
    this.#lookalikes[names.length] = lookalike;
    return names.push(text) - 1;
  }

  /** For each name, that of its function: the same, unless it has a mark such as `_[j]`. May add names. */
  get functionOf() {
    const {names, knownFunctions} = this;
    for (let name = knownFunctions.length; name < names.length; name++) {
      const text = /\]$|^[JLFI]/.test(names[name]) && functionName(names[name]);
      knownFunctions.push(text && text !== names[name] ? this.intern(text, this.lookOf(name)) : name);
    }
    return knownFunctions;
  }

  /**
   * The stored name that gives a name its colour and its kind.
   * @param {number} name
   */
  lookOf(name) {
    return this.#lookalikes[name] ?? name;
  }

  /** @param {number} name */
  kindOf(name) {
    return this.marks[this.lookOf(name)] & KIND_BITS;
  }

  /** @param {number} name */
  isLibrary(name) {
    return this.marks[name] >= IS_LIBRARY;
  }

  /**
   * @param {number} name
   * @returns {Origin}
   */
  originOf(name) {
    const [, file = '', module = '', line = 0, firstLine = 0] = this.lines[name]?.split('\t') ?? [];
    return {file, module, line: +line, firstLine: +firstLine};
  }
}

/**
 * Gives the profile once the metric that the graph opens on is ready.
 * @param {import('./sections.js').TextOf} textOf
 */
export async function decodeProfile(textOf) {
  const profile = new Profile(textOf, await unpackAll(textOf, SECTIONS));
  await profile.load(0);
  return profile;
}
