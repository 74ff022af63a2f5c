// Starts the viewer in the SVG that holds this script.

/** @type {Element | null | undefined} */
const graph = document.currentScript?.closest('svg');
graph?.setAttribute('data-viewer', 'loading');
