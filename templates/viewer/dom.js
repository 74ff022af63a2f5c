// Builds elements. Text only ever becomes text nodes, so no name can be taken for markup.

/** @typedef {Node | string | false} Child */

const XHTML = 'http://www.w3.org/1999/xhtml';
const SVG = 'http://www.w3.org/2000/svg';

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Child[]} children
 */
export function element(tag, className, ...children) {
  const made = /** @type {HTMLElementTagNameMap[Tag]} */ (document.createElementNS(XHTML, tag));
  if (className) made.className = className;
  return fill(made, children);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
export function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return fill(made, children);
}

/**
 * @param {string} className
 * @param {Child[]} children
 */
export function div(className, ...children) {
  return element('div', className, ...children);
}

/**
 * @param {string} className
 * @param {Child[]} children
 */
export function span(className, ...children) {
  return element('span', className, ...children);
}

/**
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Child[]} children
 */
export function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) if (child) parent.append(child);
  return parent;
}

/**
 * @param {Child} label
 * @param {string} title
 * @param {() => void} onclick
 */
export function button(label, title, onclick, className = '') {
  return Object.assign(element('button', className, label), {title, onclick});
}

/** @param {string} color */
export function swatch(color) {
  const made = span('swatch');
  made.style.background = color;
  return made;
}

/**
 * @param {HTMLElement} target
 * @param {Record<string, number>} pixels
 */
export function setPixels(target, pixels) {
  for (const [property, value] of Object.entries(pixels)) target.style.setProperty(property, value + 'px');
}

/**
 * Where a point of the window is in an element's own pixels. The page around an inline graph may have scaled it.
 * @param {HTMLElement} target
 * @param {{clientX: number, clientY: number}} point
 */
export function pointIn(target, {clientX, clientY}) {
  const {left, top, width, height} = target.getBoundingClientRect();
  /** @type {(own: number, shown: number) => number} An element's own size is rounded, which is no scaling. */
  const scale = (own, shown) => (Math.abs(own - shown) < 1 ? 1 : own / shown);
  return {
    x: (clientX - left) * scale(target.offsetWidth, width),
    y: (clientY - top) * scale(target.offsetHeight, height),
  };
}
