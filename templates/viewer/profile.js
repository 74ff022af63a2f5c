// Decodes the embedded profile, which docs/svg-format.md describes.
import {makeFrames} from './frames.js';

/**
 * @typedef {object} Head
 * @property {number} frames
 * @property {number} names
 * @property {string[]} columns
 * @property {number} decimals
 * @property {boolean} reversed
 * @property {boolean} chart
 *
 * @typedef {{href?: string, target?: string, title?: string}} Attributes
 *
 * @typedef {object} Profile
 * @property {Head} head
 * @property {string[]} names As stored, with any final `_[k]`.
 * @property {Uint8Array} kinds
 * @property {Uint8Array} colors
 * @property {Record<number, Attributes | undefined>} attributes
 * @property {import('./frames.js').Frames} frames
 *
 * @typedef {object} Settings
 * @property {string} title
 * @property {string} subtitle
 * @property {string[]} captions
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

const SECTIONS = ['head', 'names', 'kinds', 'tree', 'references', 'weights', 'gaps', 'colors', 'attributes'];
const RECENT_CALLEES = 4;
const CODE_REFERENCE = 4;
const HAS_SELF_WEIGHT = 8;

/** @param {string} text */
function fromBase64(text) {
  // @ts-expect-error: newer than TypeScript's library, and several times faster than the loop.
  if (Uint8Array.fromBase64) return /** @type {Uint8Array<ArrayBuffer>} */ (Uint8Array.fromBase64(text));
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** @param {string} text */
async function unpack(text) {
  if (!text) return new Uint8Array();
  const packed = new ReadableStream({
    start(controller) {
      controller.enqueue(fromBase64(text));
      controller.close();
    },
  });
  return new Uint8Array(await new Response(packed.pipeThrough(new DecompressionStream('deflate'))).arrayBuffer());
}

class Varints {
  at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  next() {
    let byte = this.bytes[this.at++];
    let value = byte & 127;
    for (let scale = 128; byte > 127; scale *= 128) {
      byte = this.bytes[this.at++];
      value += (byte & 127) * scale;
    }
    return value;
  }

  /** Whether exactly the bytes that are there have been read. */
  get done() {
    return this.at === this.bytes.length;
  }
}

/**
 * One loop, because it runs millions of times before anything can be shown.
 * @param {Head} head
 * @param {Varints[]} sections
 */
function readFrames(head, [tree, references, weights, gaps]) {
  const name = new Int32Array(head.frames);
  const parent = new Int32Array(head.frames);
  const self = head.columns.map(() => new Float64Array(head.frames));
  const gap = head.chart ? new Float64Array(head.frames) : undefined;
  const recent = new Int32Array(head.names * RECENT_CALLEES);
  // A frame stands here once for each child that it still awaits.
  const awaiting = new Int32Array(head.frames);
  let awaited = 1;
  let unusedName = 0;
  for (let frame = 0; frame < name.length; frame++) {
    const entry = tree.next();
    const code = entry & 7;
    parent[frame] = awaiting[--awaited];
    const list = name[parent[frame]] * RECENT_CALLEES;
    if (code < RECENT_CALLEES) {
      name[frame] = recent[list + code];
    } else {
      for (let at = list + RECENT_CALLEES - 1; at > list; at--) recent[at] = recent[at - 1];
      recent[list] = name[frame] = code === CODE_REFERENCE ? references.next() : unusedName++;
    }
    if (entry & HAS_SELF_WEIGHT) for (const column of self) column[frame] = weights.next();
    if (gap && frame) gap[frame] = gaps.next();
    for (let children = entry >>> 4; children > 0; children--) awaiting[awaited++] = frame;
  }
  if (awaited || !tree.done || !weights.done) throw new Error('the embedded profile is damaged');
  return makeFrames(name, parent, self, gap);
}

/**
 * @param {(section: string) => string} textOf Gives a section's base64 text.
 * @returns {Promise<Profile>}
 */
export async function decodeProfile(textOf) {
  const sections = await Promise.all(SECTIONS.map((section) => unpack(textOf(section))));
  const [headText, names, kinds, tree, references, weights, gaps, colors, attributes] = sections;
  const decoder = new TextDecoder();
  const head = JSON.parse(decoder.decode(headText));
  return {
    head,
    names: decoder.decode(names).split('\n', head.names),
    kinds,
    colors,
    attributes: JSON.parse(decoder.decode(attributes) || '{}'),
    frames: readFrames(head, [tree, references, weights, gaps].map((bytes) => new Varints(bytes))),
  };
}

/**
 * A name without the suffix that marks its kind.
 * @param {string} name
 */
export function shownName(name) {
  return name.endsWith(']') ? name.replace(/(.)_\[[kjiw]\]$/, '$1') : name;
}
