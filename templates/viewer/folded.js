// Writes the stacks of the view as folded text.
import {decimalText} from './format.js';
import {framesThrough} from './reshape.js';
import {CallTree} from './tree.js';

/**
 * A line for each stack that the filters and the zoom leave, callers first. A differential has two counts.
 * @param {import('./scene.js').Scene} scene
 */
export function foldedLines(scene) {
  const {names} = scene.profile;
  const shape = {names, focus: 0, reversed: false, column: 0, order: 'name'};
  const frames = framesThrough(scene.zooms[0]);
  const {root} = new CallTree(frames, !!frames.reversed, shape);
  const lines = [];
  const pending = [{node: root, stack: '[no stack]'}];
  for (let next; (next = pending.pop()); ) {
    const {node, stack} = next;
    const counts = scene.isDiff ? [node.ownBefore, node.own] : [node.own];
    if (counts.some(Boolean)) {
      lines.push(`${stack} ${counts.map((count) => decimalText(count, scene.format.decimals)).join(' ')}\n`);
    }
    for (const child of [...node.children].reverse()) {
      const name = names[child.name].replaceAll(';', ':');
      pending.push({node: child, stack: node === root ? name : `${stack};${name}`});
    }
  }
  return lines;
}
