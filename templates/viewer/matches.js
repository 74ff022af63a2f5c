// Steps from match to match.
import {groupDigits} from './format.js';
import {fitLabel} from './label.js';
import {adjacentHit, listHits} from './search.js';

/**
 * @typedef {import('./app.js').App} App
 * @typedef {import('./scene.js').Scene} Scene
 * @typedef {import('./tree.js').TreeNode} TreeNode
 */

/** A match narrower than this many pixels is zoomed toward, until it has at least SHOWN_SHARE of the width. */
const MIN_SHOWN_WIDTH = 3;
const SHOWN_SHARE = 0.02;
const NAME_COLUMNS = 40;

/**
 * Past a tree's end comes the other tree, or the same from its start.
 * @param {Scene} scene
 * @param {Uint8Array} hits
 * @param {TreeNode} from
 * @param {number} step
 */
function nextHit(scene, hits, from, step) {
  const others = scene.trees.filter((tree) => tree !== from.tree).map((tree) => tree.root);
  for (const [index, start] of [from, ...others, from.tree.root].entries()) {
    const hit = adjacentHit(start, step, hits, scene.matcher(start.tree, hits), index > 0);
    if (hit) return hit;
  }
  return null;
}

/**
 * @param {App} app
 * @param {TreeNode} node
 */
function zoomToShow(app, node) {
  const isOutside = !app.graph.findBox(node);
  const zoom = node.path.find((step) => node.weight >= step.weight * SHOWN_SHARE) ?? node;
  app.zoomTo(zoom, 'match');
  const name = fitLabel(app.scene.label(zoom.name), NAME_COLUMNS);
  app.popups.say(isOutside ? `Left the zoom for this match: now showing ${name}` : `Zoomed to ${name} for this match`);
}

/**
 * In a chart, the matches are the calls in view.
 * @param {App} app
 * @param {TreeNode[]} calls
 * @param {number} step
 */
function stepToCall(app, calls, step) {
  const at = app.selected ? calls.indexOf(app.selected) : -1;
  const call = calls.at((at < 0 ? Math.min(0, step) : at + step) % calls.length);
  if (!call) return;
  app.select(call, true);
  app.graph.scrollTo(call);
}

/**
 * Selects the next or the previous match, and brings it into view.
 * @param {App} app
 * @param {number} step 1 or -1.
 */
export function stepToHit(app, step) {
  const {scene, graph} = app;
  if (scene.found?.pending) return void scene.found.pending.then(() => stepToHit(app, step));
  if (scene.chart && scene.hits) return stepToCall(app, scene.chart.listHits(scene.hits), step);
  const hit = scene.hits && nextHit(scene, scene.hits, app.selected ?? scene.zooms[0], step);
  if (!hit) return;
  if ((graph.findBox(hit)?.width ?? 0) < MIN_SHOWN_WIDTH) zoomToShow(app, hit);
  app.select(hit, true);
  graph.scrollTo(hit);
}

/**
 * Such as `3 of 73`.
 * @param {Scene} scene
 * @param {Uint8Array} hits
 * @param {TreeNode} node
 */
export function placeAmongHits(scene, hits, node) {
  const {nodes, isWhole} = scene.cached('hitList', [scene.trees, scene.chart, hits], () => (scene.chart
    ? {nodes: /** @type {TreeNode[]} */ (scene.chart.listHits(hits)), isWhole: true}
    : listHits(scene.trees, hits, (tree) => scene.matcher(tree, hits))));
  const place = nodes.indexOf(node) + 1;
  return `${place ? groupDigits(place) : 'One'} of ${groupDigits(nodes.length)}${isWhole ? '' : '+'}`;
}
