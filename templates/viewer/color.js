// Colours, as numbers of the form 0xRRGGBB.
import {isNoise} from './noise.js';

/** Of a frame that stands for a label, such as a thread, and not for code. */
const LABEL_COLOR = 0xd8d0c2;
/** Of a box whose change is within noise. */
export const NOISE_COLOR = 0xc8c8c8;
/** For shrinking, and for growth. */
export const BAR_COLORS = [0x2166ac, 0xb2182b];

/** @param {number} color */
export function cssColor(color) {
  return '#' + color.toString(16).padStart(6, '0');
}

/** @param {string} text `#rrggbb` */
export function parseColor(text) {
  return parseInt(text.trim().slice(1), 16);
}

/**
 * @param {number} color
 * @param {number} other
 * @param {number} amount How much of the other, from 0 to 1.
 */
export function mix(color, other, amount) {
  let mixed = 0;
  for (let shift = 0; shift < 24; shift += 8) {
    mixed |= (((color >> shift) & 255) * (1 - amount) + ((other >> shift) & 255) * amount + 0.5) << shift;
  }
  return mixed;
}

/**
 * Whether white has more WCAG contrast with a colour than black has.
 * @param {number} color
 */
export function isDark(color) {
  /** @param {number} shift */
  const linear = (shift) => {
    const value = ((color >> shift) & 255) / 255;
    return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
  };
  return (0.2126 * linear(16) + 0.7152 * linear(8) + 0.0722 * linear(0) + 0.05) ** 2 < 1.05 * 0.05;
}

/**
 * @param {import('./profile.js').Profile} profile
 * @param {number} name
 */
export function nameColor(profile, name) {
  const {colors} = profile;
  const at = 3 * profile.lookOf(name);
  return name && !at ? LABEL_COLOR : (colors[at] << 16) | (colors[at + 1] << 8) | colors[at + 2];
}

/**
 * @param {Float64Array[]} columns After and before.
 * @param {number} least
 */
export function largestChange([after, before], least) {
  let largest = least;
  for (let at = 0; at < after.length; at++) largest = Math.max(largest, Math.abs(after[at] - before[at]));
  return largest;
}

/**
 * A differential's fill: red for growth and blue for shrinking, at full strength for the largest change.
 * @param {number} change
 * @param {number} largest
 */
export function changeColor(change, largest) {
  if (!change) return 0xffffff;
  const pale = Math.floor((210 * Math.max(0, largest - Math.abs(change))) / largest);
  return change > 0 ? 0xff0000 + pale * 0x101 : 0xff + pale * 0x10100;
}

/**
 * A differential's fill for a dark page, where no change is grey and not a glaring white.
 * @param {number} color
 */
export function darkenChange(color) {
  return color - Math.round(((color >> 8) & 255) * 0.7) * 0x10101;
}

/**
 * The bar that shows a node's inclusive change: its share of the box's width, and its colour.
 * @param {import('./noise.js').Change} change
 * @returns {[number, number]}
 */
export function changeBar(change) {
  const [total, totalBefore] = change;
  const length = isNoise(change) ? 0 : Math.abs(total - totalBefore) / Math.max(total, totalBefore);
  return [length, BAR_COLORS[+(total > totalBefore)]];
}
