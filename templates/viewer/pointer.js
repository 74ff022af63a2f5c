// What the mouse and a finger do in the graph.
import {element} from './dom.js';

const SAFE_PROTOCOLS = ['http:', 'https:', 'file:', 'mailto:'];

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

/** @param {import('./app.js').App} app */
export function listenToPointer(app) {
  const {graph, popups} = app;
  const {canvas} = graph;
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
  canvas.oncontextmenu = (event) => {
    const node = graph.nodeAt(event);
    if (!node) return;
    event.preventDefault();
    app.select(node);
    popups.showMenu(event);
  };
}
