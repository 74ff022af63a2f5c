// Draws rows of boxes on a canvas.
import {changeBar, cssColor, darkenChange, isDark, mix} from './color.js';
import {element} from './dom.js';
import {MIN_LABEL_COLUMNS, fitLabel} from './label.js';

/**
 * @typedef {import('./layout.js').Box} Box
 * @typedef {{faded: number, highlight: number, dark: boolean}} Theme
 */

export const LABEL_INSET = 3;
export const BAR_HEIGHT = 2;
const LABEL_LIFT = 1.5;
/** Browsers refuse a wider canvas, which a large --width on a dense screen would ask for. */
const MAX_CANVAS_WIDTH = 32767;
/** A box of this many pixels can spare its last as a separator. */
const SEPARABLE_WIDTH = 4;

/**
 * @param {import('./scene.js').Scene} scene
 * @param {Theme} theme
 * @param {Uint8Array | null} lit The names that stand out, if any do.
 * @param {Box[]} row
 * @returns {(box: Box) => number}
 */
export function boxColors(scene, {faded, highlight, dark}, lit, row) {
  const isAncestor = row[0].node.depth < scene.zooms[0].depth;
  return ({node, width}) => {
    if (lit?.[node.name]) return isAncestor ? mix(highlight, faded, 0.5) : highlight;
    // Slivers are toned down so that they do not shimmer, and so is everything on a dark page.
    const fade = (isAncestor || lit ? 0.55 : 0) + (width < 2 ? 0.15 : 0);
    const fill = scene.fill(node);
    return mix(dark && scene.isDiff ? darkenChange(fill) : fill, faded, dark ? 0.1 + fade * 1.2 : fade);
  };
}

/**
 * A box's first pixel, and the one after its last.
 * @param {Box} box
 */
export function paintedSpan({x, width}) {
  return [Math.round(x), Math.round(x + width) - +(width >= SEPARABLE_WIDTH)];
}

/**
 * @param {import('./scene.js').Scene} scene
 * @param {Box} box
 */
export function boxLabel(scene, {node, width}) {
  const {fontSize, fontWidth} = scene.settings;
  const columns = Math.floor((width - 2 * LABEL_INSET) / (fontSize * fontWidth));
  return columns < MIN_LABEL_COLUMNS ? '' : fitLabel(scene.label(node.name), columns);
}

/**
 * @param {import('./scene.js').Scene} scene
 * @param {number} y The top of the row.
 */
export function labelBaseline({settings, isDiff}, y) {
  // The label makes room for the bar, which would hide its underscores.
  return Math.round(y + (settings.rowHeight - 1) / 2 + settings.fontSize * 0.33 - (isDiff ? LABEL_LIFT : 0));
}

export class Painter {
  /** One row of pixels. Stretching it is far cheaper than filling thousands of rectangles. */
  strip = element('canvas', '');

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import('./scene.js').Scene} scene
   */
  constructor(canvas, scene) {
    this.canvas = canvas;
    this.scene = scene;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  }

  /**
   * @param {import('./graph.js').Row[]} rows Those in view.
   * @param {Theme} theme
   * @param {Uint8Array | null} lit
   * @param {number} width
   * @param {number} height
   */
  paint(rows, theme, lit, width, height) {
    const {canvas, context, strip, scene} = this;
    const {fontSize, fontFamily, rowHeight} = scene.settings;
    canvas.width = Math.min(MAX_CANVAS_WIDTH, Math.round(width * devicePixelRatio));
    canvas.height = Math.round(height * devicePixelRatio);
    context.scale(canvas.width / width, canvas.height / height);
    context.imageSmoothingEnabled = false;
    context.font = `${fontSize}px sans-serif`;
    // A font list that is not valid leaves the line above in force.
    context.font = `${fontSize}px ${fontFamily}`;
    if (!rows.length) return;
    const colors = rows.map(({boxes}) => boxColors(scene, theme, lit, boxes));
    const image = new ImageData(width, rows.length);
    const pixels = new Uint32Array(image.data.buffer);
    rows.forEach(({boxes}, row) => fillLine(pixels.subarray(row * width, (row + 1) * width), boxes, colors[row]));
    strip.width = width;
    strip.height = rows.length;
    strip.getContext('2d', {willReadFrequently: true})?.putImageData(image, 0, 0);
    rows.forEach(({boxes, y}, row) => {
      context.drawImage(strip, 0, row, width, 1, 0, y, width, rowHeight - 1);
      for (const box of boxes) if (box.width >= SEPARABLE_WIDTH) this.#decorate(box, y, colors[row], theme.dark);
    });
  }

  /**
   * Draws a box's label and, in a differential, its bar.
   * @param {Box} box
   * @param {number} y
   * @param {(box: Box) => number} colorOf
   * @param {boolean} dark
   */
  #decorate(box, y, colorOf, dark) {
    const {context, scene} = this;
    const {rowHeight} = scene.settings;
    const x = Math.round(box.x);
    if (scene.isDiff) {
      const [length, color] = changeBar(scene.totalOf(box.node));
      context.fillStyle = cssColor(mix(color, 0xffffff, dark ? 0.35 : 0));
      context.fillRect(x, y + rowHeight - 1 - BAR_HEIGHT, length * (box.width - 1), BAR_HEIGHT);
    }
    const label = boxLabel(scene, box);
    if (!label) return;
    context.fillStyle = isDark(colorOf(box)) ? '#fff' : '#000';
    context.fillText(label, x + LABEL_INSET, labelBaseline(scene, y), box.width - 2 * LABEL_INSET + 2);
  }
}

/**
 * @param {Uint32Array} line
 * @param {Box[]} boxes
 * @param {(box: Box) => number} colorOf
 */
function fillLine(line, boxes, colorOf) {
  for (const box of boxes) {
    const color = colorOf(box);
    const pixel = 0xff000000 | ((color & 255) << 16) | (color & 0xff00) | (color >> 16);
    const [left, right] = paintedSpan(box);
    for (let x = left; x < right; x++) line[x] = pixel;
  }
}
