// Finds the viewer its place: the whole window, or a block in someone else's page.
import {div, element} from './dom.js';

/** The toolbar and the details, less the picture's own headings. */
const CONTROLS_HEIGHT = 110;
const MIN_HEIGHT = 380;
const SIZE_ATTRIBUTES = ['viewBox', 'height', 'style'];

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
 * Returns a function that puts back how the graph is sized now.
 * @param {SVGSVGElement} svg
 */
function rememberSize(svg) {
  const values = SIZE_ATTRIBUTES.map((name) => svg.getAttribute(name));
  return () => SIZE_ATTRIBUTES.forEach((name, index) =>
    (values[index] ? svg.setAttribute(name, values[index]) : svg.removeAttribute(name)));
}

/**
 * @param {SVGSVGElement} svg
 * @param {import('./profile.js').Settings} settings
 */
function makeRoom(svg, settings) {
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
}

/**
 * Replaces the picture with a shadow root, which keeps our styles and the page's apart.
 * @param {SVGSVGElement} svg
 * @param {SVGElement} picture
 * @param {import('./profile.js').Settings} settings
 */
export function mount(svg, picture, settings) {
  const host = div('');
  const root = host.attachShadow({mode: 'open'});
  root.append(element('style', '', svg.querySelector('style.flamec-style')?.textContent ?? ''));
  const frame = document.createElementNS('http://www.w3.org/2000/svg', 'foreignObject');
  frame.setAttribute('width', '100%');
  frame.setAttribute('height', '100%');
  frame.append(host);
  svg.append(frame);
  const sizeForPicture = rememberSize(svg);
  makeRoom(svg, settings);
  const sizeForViewer = rememberSize(svg);
  // Paper gets the whole picture, since a canvas holds only what fits the window.
  addEventListener('beforeprint', () => {
    sizeForPicture();
    svg.style.maxWidth = '100%';
    [picture.style.display, frame.style.display] = ['', 'none'];
  });
  addEventListener('afterprint', () => {
    sizeForViewer();
    [picture.style.display, frame.style.display] = ['none', ''];
  });
  if (ownsPage(svg)) document.title ||= settings.title;
  return root;
}
