// What the mouse and a finger do in the graph.
import {element} from './dom.js';
import {isSideways, turnWheel} from './dragging.js';

const SAFE_PROTOCOLS = ['http:', 'https:', 'file:', 'mailto:'];
const LONG_PRESS_MILLISECONDS = 500;
/** These stay where they are. Elsewhere, a double click's second half would hit what the first had moved there. */
const REPEATABLE = '.bar [name], .more, .labels';

/**
 * A frame's --nameattr link, unless it could run script.
 * @param {import('./profile.js').Profile} profile
 * @param {number} name
 */
export function linkOf(profile, name) {
  const {href, target = '_top'} = profile.attributes[name] ?? {};
  const link = href && Object.assign(element('a', ''), {href, target, rel: 'noopener'});
  return link && SAFE_PROTOCOLS.includes(link.protocol) ? link : null;
}

/**
 * Safari on a phone has no `contextmenu` event.
 * @param {HTMLElement} target
 * @param {(event: PointerEvent) => void} act
 */
function onLongPress(target, act) {
  target.onpointerdown = (down) => {
    if (down.pointerType === 'mouse' || !down.isPrimary) return;
    const timer = setTimeout(() => act(down), LONG_PRESS_MILLISECONDS);
    // A finger that begins to scroll or pinch is cancelled.
    target.onpointerup = target.onpointercancel = () => clearTimeout(timer);
  };
}

/** @param {import('./app.js').App} app */
export function listenToPointer(app) {
  const {graph, popups} = app;
  const {canvas} = graph;
  /** @param {MouseEvent} event */
  const showMenu = (event) => {
    const node = graph.nodeAt(event);
    if (!node) return;
    event.preventDefault();
    app.select(node);
    popups.showFrameMenu(event);
  };
  canvas.onpointermove = (event) => {
    const node = event.pointerType === 'touch' ? null : graph.nodeAt(event);
    canvas.style.cursor = node ? 'pointer' : '';
    app.hover(node, event);
  };
  canvas.onpointerleave = () => app.hover(null);
  canvas.onclick = (event) => {
    const node = graph.nodeAt(event);
    if (!node) return app.select(null);
    const link = !event.ctrlKey && !event.metaKey && linkOf(app.scene.profile, node.name);
    if (link) link.click();
    else if (event.shiftKey) app.select(node);
    else app.zoomTo(node);
  };
  // A listener that may cancel the wheel holds scrolling up, so only a graph that can be a chart has one.
  if (app.scene.chosen.clock) {
    canvas.addEventListener('wheel', (event) => {
      if (app.scene.chart && (event.ctrlKey || isSideways(event))) turnWheel(app, event, canvas, 'range');
    }, {passive: false});
  }
  canvas.oncontextmenu = showMenu;
  onLongPress(canvas, showMenu);
  app.element.addEventListener('click', (event) => {
    if (event.detail > 1 && !(/** @type {Element} */ (event.target).closest(REPEATABLE))) event.stopPropagation();
  }, {capture: true});
}
