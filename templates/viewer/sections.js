// The bytes of the embedded profile's sections, which docs/svg-format.md describes.

/** @typedef {(section: string) => string} TextOf Gives a section's base64 text. */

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

/**
 * A section that is absent has no bytes.
 * @param {TextOf} textOf
 * @param {string[]} sections
 */
export function unpackAll(textOf, sections) {
  return Promise.all(sections.map((section) => unpack(textOf(section))));
}

export class Varints {
  at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  next() {
    let byte = this.bytes[this.at++];
    if (byte < 128) return byte;
    let value = byte & 127;
    for (let scale = 128; byte > 127; scale *= 128) {
      byte = this.bytes[this.at++];
      value += (byte & 127) * scale;
    }
    return value;
  }

  /**
   * Reads a whole section, into an array of just its length. One that is absent leaves the zeros.
   * @template {Int32Array | Float64Array} Column
   * @param {Column} column
   */
  fill(column) {
    const {bytes} = this;
    // Where every number takes one byte, there is nothing to decode.
    if (bytes.length === column.length || this.isEmpty) {
      column.set(bytes);
      this.at = bytes.length;
    } else {
      for (let index = 0; index < column.length; index++) column[index] = this.next();
    }
    return column;
  }

  /** The next difference, which has its sign in its lowest bit. */
  step() {
    const value = this.next();
    const half = Math.floor(value / 2);
    return value === 2 * half ? half : -half - 1;
  }

  get isEmpty() {
    return this.bytes.length === 0;
  }

  /** Whether the bytes that are there have been read, and no more. One that is absent stands for zeros. */
  get done() {
    return this.isEmpty || this.at === this.bytes.length;
  }
}
