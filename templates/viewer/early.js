// A script of its own, which stands first in the static picture. Painting a large picture takes as long as starting
// the viewer does, and the viewer would take it away a moment later. So it is shown only if the viewer is slow to
// arrive, or never does.
const PATIENCE_MILLISECONDS = 500;

const picture = /** @type {SVGElement} */ (document.currentScript?.parentNode);
// Chromium lays out even a hidden <g>, but nothing inside <metadata>.
const hideout = document.createElementNS(picture.namespaceURI, 'metadata');
picture.before(hideout);
hideout.append(picture);
setTimeout(() => hideout.replaceWith(picture), PATIENCE_MILLISECONDS);
