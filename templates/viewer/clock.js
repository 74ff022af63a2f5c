// Times on the recording's clock, as nanoseconds from its start, and their forms as text.

/** @typedef {{from: number, to: number}} Range From the first up to, but not including, the second. */

export const SECOND = 1e9;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
/** @type {Record<string, number>} */
const UNITS = {ns: 1, us: 1e3, ms: 1e6, s: SECOND, m: MINUTE, h: HOUR};
/** A clock that starts at boot does not reach this; one that starts in 1970 did in 2001. */
const EARLIEST_DATE = 10n ** 18n;

/** The lengths of time that are easy to count in. */
const ROUND_STEPS = [
  ...[1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8].flatMap((power) => [power, 2 * power, 5 * power]),
  ...[SECOND, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
];

/**
 * The shortest round length that is at least this long. It is a whole number of grains, so that no step of time
 * holds more buckets than its neighbour.
 * @param {number} least
 */
export function roundStep(least, grain = 1) {
  const fallback = Math.max(1, Math.ceil(least / grain)) * grain;
  const round = ROUND_STEPS.find((step) => step >= least && step % grain === 0) ?? Math.ceil(least / DAY) * DAY;
  return round % grain === 0 && round <= 2.5 * Math.max(least, grain) ? round : fallback;
}

/** @param {Range} range */
export function lengthOf({from, to}) {
  return to - from;
}

/**
 * Moves a range, and if need be shortens it, until it lies within another.
 * @param {Range} range
 * @param {Range} bounds
 */
export function fitInto(range, bounds) {
  const length = Math.min(lengthOf(range), lengthOf(bounds));
  const from = Math.max(bounds.from, Math.min(range.from, bounds.to - length));
  return {from, to: from + length};
}

/**
 * Seconds with all their decimals, as --start takes them.
 * @param {number} time
 */
export function inSeconds(time) {
  return (time / SECOND).toFixed(9).replace(/\.?0+$/, '');
}

/**
 * To three digits, in the unit that suits it.
 * @param {number} length
 */
export function formatDuration(length) {
  /** @type {[string, number][]} */
  const units = [['h', HOUR], ['min', MINUTE], ['s', SECOND], ['ms', 1e6], ['µs', 1e3]];
  const [unit, size] = units.find((entry) => length >= entry[1]) ?? ['ns', 1];
  return `${+(length / size).toPrecision(3)} ${unit}`;
}

export class Clock {
  /** @param {NonNullable<import('./profile.js').Head['clock']>} head */
  constructor({start, length, from, to}) {
    this.start = BigInt(start);
    this.length = length;
    /** The part of the recording that the file holds. */
    this.span = {from, to};
  }

  /**
   * Reads a time as --start does. Returns NaN if it is none.
   * @param {string} text
   */
  parse(text) {
    const [, minus, amount, unit] = /^(-?)(\d+\.?\d*|\.\d+)(ns|us|ms|s|m|h)?$/.exec(text) ?? [];
    if (amount) {
      const time = Math.round(+amount * UNITS[unit ?? 's']);
      return minus ? this.length - time : time;
    }
    const [, seconds, fraction = ''] = /^@(\d+)(?:\.(\d*))?$/.exec(text) ?? [];
    if (seconds) return Number(BigInt(seconds + fraction.padEnd(9, '0').slice(0, 9)) - this.start);
    return this.start < EARLIEST_DATE ? NaN : this.#parseDate(text);
  }

  /**
   * A date with its time, or a time of day: on the day that puts it nearest to the recording.
   * @param {string} text
   */
  #parseDate(text) {
    /** @param {number} milliseconds */
    const sinceStart = (milliseconds) =>
      (Number.isNaN(milliseconds) ? NaN : Number(BigInt(milliseconds) * 1000000n - this.start));
    if (/^\d{4}-\d\d-\d\d/.test(text)) return sinceStart(Date.parse(text.length > 10 ? text : `${text}T00:00`));
    const [, hours, minutes, seconds = 0] = /^(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?$/.exec(text) ?? [];
    const time = sinceStart(this.dateOf(0).setHours(+hours, +minutes, 0, Math.round(+seconds * 1000)));
    return -time > Math.max(0, time + DAY - this.length) ? time + DAY : time;
  }

  /**
   * The range between two times, of which either may be empty. Null if both are, or if no stored time lies in it.
   * An end that is left open is infinite, since a bucket may begin before the recording does.
   * @param {string} start
   * @param {string} end
   * @returns {Range | null}
   */
  parseRange(start, end) {
    const range = {from: start ? this.parse(start) : -Infinity, to: end ? this.parse(end) : Infinity};
    return (start || end) && lengthOf(this.clip(range)) > 0 ? range : null;
  }

  /**
   * The texts from which `parseRange` makes a range.
   * @param {Range} range
   */
  writeRange({from, to}) {
    return [from > this.span.from ? inSeconds(from) : '', to < this.span.to ? inSeconds(to) : ''];
  }

  /** @param {Range} range */
  clip({from, to}) {
    return {from: Math.max(from, this.span.from), to: Math.min(to, this.span.to)};
  }

  /** @param {number} time */
  dateOf(time) {
    return new Date(Number((this.start + BigInt(Math.round(time))) / 1000000n));
  }

  /**
   * The local time of day, if the recording has one.
   * @param {number} time
   */
  timeOfDay(time) {
    return this.start < EARLIEST_DATE ? '' : this.dateOf(time).toTimeString().slice(0, 8);
  }

  /**
   * Such as `12.5 s` or, in a long recording, `+1:02:12.5`, whose sign tells it from a time of day.
   * @param {number} time
   * @param {number} precision The least difference that is to show.
   */
  format(time, precision) {
    const decimals = Math.min(9, Math.max(0, Math.ceil(Math.log10(SECOND / precision) - 1e-9)));
    const [whole, fraction = ''] = (Math.max(0, time) / SECOND).toFixed(decimals).split('.');
    const tail = `.${fraction}`.replace(/\.?0*$/, '');
    if (this.length < 5 * MINUTE) return `${whole}${tail} s`;
    const parts = [Math.floor(+whole / 3600), Math.floor(+whole / 60) % 60, +whole % 60].slice(+(this.length < HOUR));
    return parts.map((part, index) => (index ? String(part).padStart(2, '0') : `+${part}`)).join(':') + tail;
  }

  /** @param {Range} range */
  formatRange(range) {
    const {from, to} = this.clip(range);
    const precision = (to - from) / 100;
    return `${this.format(from, precision).replace(' s', '')} – ${this.format(to, precision)}`;
  }
}
