// Remembers what was worked out, for as long as what it came from stays the same.

export class Memo {
  /** @type {Map<string, {inputs: unknown[], value: any}>} */
  #cache = new Map();

  /**
   * @template T
   * @param {string} slot
   * @param {unknown[]} inputs
   * @param {() => T} compute
   * @returns {T}
   */
  cached(slot, inputs, compute) {
    let entry = this.#cache.get(slot);
    if (!entry?.inputs.every((input, index) => input === inputs[index])) {
      this.#cache.set(slot, (entry = {inputs, value: compute()}));
    }
    return entry.value;
  }
}
