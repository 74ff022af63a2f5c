// Saves and prints the view.
import {titleOf} from './captions.js';
import {element} from './dom.js';
import {foldedLines} from './folded.js';
import {drawSnapshot} from './snapshot.js';

/** @typedef {import('./app.js').App} App */

/** Sharp on a dense screen, unless the canvas would pass the limits of Safari, which are the lowest. */
const PNG_SCALE = 2;
const MAX_CANVAS_SIDE = 16384;
const MAX_CANVAS_AREA = 4096 * 4096;
const DOWNLOAD_MILLISECONDS = 60000;

/**
 * @param {App} app
 * @param {string} extension
 * @param {Blob} content
 */
function download({scene}, extension, content) {
  const [zoom] = scene.zooms;
  const words = `${titleOf(scene)} ${zoom.name ? scene.label(zoom.name) : 'view'}`.match(/[\p{L}\p{N}]+/gu) ?? [];
  const href = URL.createObjectURL(content);
  Object.assign(element('a', ''), {href, download: `${words.join('-').slice(0, 100)}.${extension}`}).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
}

/** @param {App} app */
function wholeView(app) {
  const {picture, width, height} = drawSnapshot(app, app.graph.allRows());
  return {markup: new XMLSerializer().serializeToString(picture), width, height};
}

/** @param {App} app */
export function saveSvg(app) {
  download(app, 'svg', new Blob([wholeView(app).markup], {type: 'image/svg+xml'}));
}

/** @param {App} app */
export async function savePng(app) {
  const {markup, width, height} = wholeView(app);
  const image = Object.assign(element('img', ''), {src: 'data:image/svg+xml,' + encodeURIComponent(markup)});
  const largest = Math.min(MAX_CANVAS_SIDE / Math.max(width, height), Math.sqrt(MAX_CANVAS_AREA / (width * height)));
  const scale = Math.min(PNG_SCALE, largest);
  const canvas = Object.assign(element('canvas', ''), {width: width * scale, height: height * scale});
  try {
    await image.decode();
    canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
    download(app, 'png', await new Promise((made, failed) => canvas.toBlob((png) => (png ? made(png) : failed()))));
  } catch {
    app.popups.say('This page does not let the picture be made into a PNG. Save as SVG works.');
  }
}

/** @param {App} app */
export function saveFolded(app) {
  download(app, 'folded', new Blob(foldedLines(app.scene), {type: 'application/octet-stream'}));
}

/**
 * Paper gets a picture of what is on the screen, which the browser can scale to one page.
 * @param {App} app
 * @param {import('./mount.js').Mount} mount
 */
export function listenToPrinting(app, mount) {
  addEventListener('beforeprint', () => {
    // A graph that is hidden has nothing on the screen.
    if (app.graph.height) mount.showInstead(drawSnapshot(app, app.graph.rowsInView()).picture);
  });
  addEventListener('afterprint', () => mount.showViewer());
}
