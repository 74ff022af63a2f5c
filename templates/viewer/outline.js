// The call tree in the side panel: which nodes are open, and their rows.
import {button, div} from './dom.js';
import {sideOf} from './scene.js';

/** @typedef {import('./tree.js').TreeNode} TreeNode */

export const PAGE_ROWS = 100;
const OPEN_DEPTH = 12;
const MAIN_SHARE = 0.8;
/** In pixels: one level at most, and what a row's level, arrow and zoom button take. */
const INDENT = 10;
const NODE_MARGINS = 56;
/** The most of the names' column that indenting takes. */
const INDENT_SHARE = 0.45;

export class Outline {
  /** @type {Map<TreeNode, number>} How many children each open node lists. */
  open = new Map();
  /** @type {WeakMap<Element, TreeNode>} */
  #nodeOfRow = new WeakMap();
  /** The focus and the direction of the trees that the open nodes are in. */
  shape = '';

  /** @param {import('./panel.js').Panel} panel */
  constructor(panel) {
    this.panel = panel;
    this.app = panel.app;
    this.scene = panel.app.scene;
  }

  /** A filter or another order makes new nodes. What was open stays open. */
  followScene() {
    const {scene} = this;
    const shape = `${scene.state.focus} ${scene.state.reverse}`;
    const wasOpen = shape === this.shape ? [...this.open] : [];
    this.shape = shape;
    this.open = new Map(wasOpen.map(([node, limit]) => [this.#counterpart(node), limit]));
    for (const zoom of scene.zooms) if (!this.open.has(zoom)) this.#openFrom(zoom);
  }

  /** @param {TreeNode} node */
  #counterpart(node) {
    const {scene} = this;
    if (scene.trees.includes(node.tree)) return node;
    if (node.parent) return scene.follow(scene.stepsOf(node)).node;
    return (scene.trees.find((tree) => sideOf(tree) === sideOf(node.tree)) ?? scene.trees[0]).root;
  }

  /**
   * Opens a node, and goes on for as long as one child has nearly all the weight.
   * @param {TreeNode} node
   */
  #openFrom(node) {
    for (let count = 0; count < OPEN_DEPTH; count++) {
      this.open.set(node, PAGE_ROWS);
      const main = node.children.find((child) => child.weight >= node.weight * MAIN_SHARE);
      if (!main) break;
      node = main;
    }
  }

  rows() {
    /** @type {(HTMLElement | false)[]} */
    const rows = [];
    /** @type {(TreeNode | HTMLElement | false)[]} */
    const pending = [...this.scene.zooms].reverse();
    while (pending.length) {
      const next = pending.pop();
      if (!next || next instanceof HTMLElement) {
        rows.push(next ?? false);
        continue;
      }
      if (this.scene.zooms.length > 1 && !next.parent) rows.push(div('side', sideOf(next.tree)));
      rows.push(this.row(next));
      const limit = this.open.get(next);
      if (!limit) continue;
      pending.push(this.panel.moreRow(next.children.length - limit, () => this.open.set(next, limit + PAGE_ROWS)));
      pending.push(...next.heaviestChildren.slice(0, limit).reverse());
    }
    return rows;
  }

  /** @param {TreeNode} node */
  row(node) {
    const {app, panel} = this;
    const figures = [this.scene.selfOf(node), this.scene.totalOf(node)];
    const toggle = () => {
      if (!this.open.delete(node)) this.#openFrom(node);
      app.select(node);
      if (app.graph.findBox(node)) app.graph.scrollTo(node);
      panel.redraw();
    };
    const row = panel.row(node.name, figures, 'Click to open or close', toggle);
    const label = /** @type {HTMLElement} */ (row.firstChild);
    label.classList.add('node');
    if (node.children.length) label.ariaExpanded = String(this.open.has(node));
    const zoom = button('⤢', 'Zoom to this frame', () => app.zoomTo(node), 'zoom');
    zoom.addEventListener('click', (event) => event.stopPropagation());
    label.after(zoom);
    row.dataset.level = String(node.depth);
    this.#nodeOfRow.set(row, node);
    return row;
  }

  /** Stacks are deeper than any panel is wide, so only the levels that are in view get a step each. */
  indent() {
    const {panel} = this;
    const rows = panel.rowsInView();
    const nodes = rows.map((row) => /** @type {TreeNode} */ (this.#nodeOfRow.get(row)));
    const depths = [...new Set(nodes.map(({depth}) => depth))].sort((a, b) => a - b);
    const step = Math.min(INDENT, (panel.nameWidth * INDENT_SHARE) / depths.length);
    nodes.forEach((node, index) => {
      const label = /** @type {HTMLElement} */ (rows[index].firstChild);
      const indent = step * depths.indexOf(node.depth);
      label.style.marginLeft = `${indent}px`;
      label.lastChild?.replaceWith(panel.fitName(node.name, indent + NODE_MARGINS));
    });
  }
}
