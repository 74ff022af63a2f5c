// Writes weights and shares as text, with no digit that is not right.

/** @type {[string, number][][]} Each unit, and how many of the first it holds. */
const UNIT_LADDERS = [
  [['ns', 1], ['µs', 1e3], ['ms', 1e6], ['s', 1e9]],
  [['bytes', 1], ['KiB', 2 ** 10], ['MiB', 2 ** 20], ['GiB', 2 ** 30], ['TiB', 2 ** 40]],
];
/** @type {Record<string, string | undefined>} */
const UNIT_ALIASES = {nanoseconds: 'ns', us: 'µs', microseconds: 'µs', milliseconds: 'ms', seconds: 's'};

/** @param {string | number} digits */
export function groupDigits(digits) {
  return String(digits).replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
}

/**
 * A whole number divided by a power of ten, exactly.
 * @param {number} weight
 * @param {number} decimals
 */
export function decimalText(weight, decimals) {
  const text = String(weight).padStart(decimals + 1, '0');
  const point = text.length - decimals;
  return `${text.slice(0, point)}.${text.slice(point)}`.replace(/\.?0*$/, '');
}

/**
 * Two decimals. What is neither nothing nor everything never reads as such.
 * @param {number} part
 * @param {number} whole
 */
export function formatShare(part, whole) {
  if (!part) return '0%';
  if (!whole) return '–';
  if (part === whole) return '100%';
  const percent = (100 * part) / whole;
  // The static picture rounds an exact half to even, as printf does, where toFixed would round it up.
  const text = (percent % 0.5 === 0.125 ? percent - 0.005 : percent).toFixed(2);
  if (text === '0.00') return '<0.01%';
  return text === '100.00' && part < whole ? '>99.99%' : groupDigits(text) + '%';
}

/** @param {number} change */
export function signOf(change) {
  return change > 0 ? '+' : change < 0 ? '−' : '';
}

export class WeightFormat {
  /**
   * @param {number} decimals A stored 1 is ten to the minus this many units.
   * @param {{unit: string, factor: number}} settings
   */
  constructor(decimals, {unit, factor}) {
    this.decimals = decimals;
    this.unit = unit;
    this.factor = factor;
    this.scale = factor / 10 ** decimals;
  }

  /**
   * The number alone.
   * @param {number} weight
   * @param {number} source The largest weight from which it was worked out, which limits its precision.
   */
  digits(weight, source = weight) {
    if (source > Number.MAX_SAFE_INTEGER) {
      // Rounding errors of millions of additions stay below the source's seventh digit.
      const step = 10 ** (Math.floor(Math.log10(source)) - 6);
      return '≈' + (+(Math.round(weight / step) * step * this.scale).toPrecision(7)).toExponential();
    }
    if (this.factor !== 1) return groupDigits(+(weight * this.scale).toPrecision(15));
    return groupDigits(decimalText(weight, this.decimals));
  }

  /**
   * Such as `1.25 s` or `3.00 MiB`; empty if there is no larger unit to use.
   * @param {number} weight
   */
  human(weight) {
    const unit = UNIT_ALIASES[this.unit] ?? this.unit;
    for (const ladder of UNIT_LADDERS) {
      const base = ladder.find(([name]) => name === unit)?.[1] ?? NaN;
      const amount = weight * this.scale * base;
      const rung = ladder.findLast(([, size]) => size > base && size <= amount);
      if (rung) return `${groupDigits((amount / rung[1]).toFixed(2))} ${rung[0]}`;
    }
    return '';
  }

  /**
   * In a human unit if there is one, and otherwise the number alone.
   * @param {number} weight
   * @param {number} source
   */
  short(weight, source = weight) {
    return (source <= Number.MAX_SAFE_INTEGER && this.human(weight)) || this.digits(weight, source);
  }

  /**
   * For a narrow column, whose heading gives the unit: millions and billions are rounded.
   * @param {number} weight
   * @param {number} source
   */
  brief(weight, source = weight) {
    const text = this.short(weight, source);
    const millions = (weight * this.scale) / 1e6;
    if (millions < 1 || /[a-z]/i.test(text)) return text;
    return millions < 1000 ? `${millions.toFixed(2)}M` : `${groupDigits((millions / 1000).toFixed(2))}G`;
  }

  /**
   * About how many characters such a column needs.
   * @param {number} largest
   */
  briefLength(largest) {
    const longest = this.human(largest) ? '999.99 MiB'.length : largest * this.scale < 1e6 ? 0 : '999.99M'.length;
    return Math.max(longest, this.brief(largest).length + this.decimals);
  }

  /** @param {number} weight */
  exact(weight) {
    const text = `${this.digits(weight)} ${this.unit}`;
    return text === '1 samples' ? '1 sample' : text;
  }

  /** @param {number} weight */
  withUnit(weight) {
    return this.human(weight) || this.exact(weight);
  }

  /**
   * @param {number} after
   * @param {number} before
   */
  change(after, before) {
    return signOf(after - before) + this.short(Math.abs(after - before), Math.max(after, before));
  }

  /** @param {import('./noise.js').Change} change */
  margin([after, before, margin]) {
    const step = 10 ** Math.max(0, Math.floor(Math.log10(margin)) - 2); // three digits are enough
    return `±${this.short(Math.round(margin / step) * step, Math.max(after, before))}`;
  }
}
