// Finds the viewer its place: the whole window, or a block in someone else's page.
import {div, element} from './dom.js';

/** The toolbar and the details, less the picture's own headings. */
const CONTROLS_HEIGHT = 110;
const MIN_HEIGHT = 380;

/**
 * Whether the graph is all there is, so that the window's keys, title and URL are its own.
 * @param {SVGSVGElement} svg
 */
export function ownsPage(svg) {
  const {body} = document;
  /** @param {Node} other */
  const isHarmless = (other) => other === svg || !(other instanceof Element || other.nodeValue?.trim());
  return svg.parentNode === document || (svg.parentNode === body && [...body.childNodes].every(isHarmless));
}

/**
 * Replaces the picture with a shadow root, which keeps our styles and the page's apart.
 * @param {SVGSVGElement} svg
 * @param {import('./profile.js').Settings} settings
 */
export function mount(svg, settings) {
  const host = div('');
  const root = host.attachShadow({mode: 'open'});
  root.append(element('style', '', svg.querySelector('.flamec-style')?.textContent ?? ''));
  const frame = document.createElementNS('http://www.w3.org/2000/svg', 'foreignObject');
  frame.setAttribute('width', '100%');
  frame.setAttribute('height', '100%');
  frame.append(host);
  svg.append(frame);
  svg.removeAttribute('viewBox');
  // An <object> without a size takes it from the attributes.
  const height = Math.max(MIN_HEIGHT, svg.height.baseVal.value + CONTROLS_HEIGHT);
  svg.setAttribute('height', String(height));
  if (svg.parentNode === document && window !== parent) {
    svg.style.cssText += 'min-width:100vw;max-width:100vw;min-height:100vh;max-height:100vh';
  } else if (ownsPage(svg)) {
    svg.style.cssText += 'position:fixed;inset:0;width:100%;height:100%';
  } else {
    svg.style.cssText += `height:${height}px;max-height:max(${MIN_HEIGHT}px,90vh)`;
    if (!settings.width) svg.style.width = '100%';
  }
  if (ownsPage(svg)) document.title ||= settings.title;
  return root;
}
