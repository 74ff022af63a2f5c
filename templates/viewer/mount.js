// Finds the viewer its place: the whole window, or a block in someone else's page.
import {div, element, svgElement} from './dom.js';

/** The toolbar and the details, less the picture's own headings. */
const CONTROLS_HEIGHT = 110;
const MIN_HEIGHT = 380;
/** What servers and proxies add to a page, and which shows nothing. */
const UNSEEN = 'script, style, link, meta, noscript, template';

/**
 * Whether the graph is all there is, so that the window's keys, title and URL are its own.
 * @param {SVGSVGElement} svg
 */
function ownsPage(svg) {
  const {body} = document;
  /** @param {Node} other */
  const showsSomething = (other) =>
    other instanceof Element ? other !== svg && !other.matches(UNSEEN) : other instanceof Text && other.data.trim();
  return svg.parentNode === document || (svg.parentNode === body && ![...body.childNodes].some(showsSomething));
}

/** Replaces the picture with a shadow root, which keeps our styles and the page's apart. */
export class Mount {
  #host = div('');
  root = this.#host.attachShadow({mode: 'open'});
  frame = svgElement('foreignObject', {width: '100%', height: '100%'}, this.#host);
  /** @type {SVGElement | null} What stands in for the viewer on paper. */
  #substitute = null;

  /**
   * @param {SVGSVGElement} svg
   * @param {import('./profile.js').Settings} settings
   */
  constructor(svg, settings) {
    this.svg = svg;
    this.ownsPage = ownsPage(svg);
    this.root.append(element('style', '', svg.querySelector('style.flamec-style')?.textContent ?? ''));
    svg.append(this.frame);
    if (svg.parentNode === document) {
      // Chromium and Safari would slide the whole document along with a Shift-drag.
      svg.setAttribute('zoomAndPan', 'disable');
      // Without this a phone lays the file out for a desktop, and shrinks it.
      const content = 'width=device-width, initial-scale=1';
      svg.append(Object.assign(element('meta', ''), {name: 'viewport', content}));
    }
    this.#makeRoom(settings);
    this.screenStyle = svg.style.cssText;
  }

  /** @param {import('./profile.js').Settings} settings */
  #makeRoom(settings) {
    const {svg} = this;
    svg.removeAttribute('viewBox');
    // An <object> without a size takes it from the attributes.
    const pixels = Math.max(MIN_HEIGHT, svg.height.baseVal.value + CONTROLS_HEIGHT);
    svg.setAttribute('height', String(pixels));
    const height = this.ownsPage ? '100dvh' : `min(${pixels}px, max(${MIN_HEIGHT}px, 90vh))`;
    // In WebKit a percentage of a foreignObject's height is 0.
    this.#host.style.setProperty('--height', height);
    if (svg.parentNode === document && window !== parent) {
      svg.style.cssText += 'min-width:100vw;max-width:100vw;min-height:100vh;max-height:100vh';
    } else if (this.ownsPage) {
      svg.style.cssText += 'position:fixed;inset:0;width:100%;height:100%';
    } else {
      svg.style.cssText += `height:${height};${settings.width ? '' : 'width:100%'}`;
    }
  }

  /**
   * Shows a picture, as large as the page or the graph's block allows.
   * @param {SVGElement} picture
   */
  showInstead(picture) {
    this.showViewer();
    this.#substitute = picture;
    for (const side of ['width', 'height']) picture.setAttribute(side, '100%');
    picture.setAttribute('preserveAspectRatio', 'xMinYMin');
    this.svg.append(picture);
    // Without its box the viewer would lose its place in the graph.
    this.#host.style.setProperty('--visibility', 'hidden');
    const {width, height} = /** @type {SVGSVGElement} */ (picture).viewBox.baseVal;
    if (!this.ownsPage) this.svg.style.cssText += `height:auto;aspect-ratio:${width}/${height};max-height:90vh`;
    this.svg.style.maxWidth = '100%';
  }

  showViewer() {
    if (!this.#substitute) return;
    this.#substitute.remove();
    this.#substitute = null;
    this.#host.style.removeProperty('--visibility');
    this.svg.style.cssText = this.screenStyle;
  }
}
