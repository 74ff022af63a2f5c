// C and JavaScript both place boxes, fit labels, fill them and reshape trees. These tests hold the two equal.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {cssColor} from '../../templates/viewer/color.js';
import {formatShare} from '../../templates/viewer/format.js';
import {MIN_LABEL_COLUMNS, fitLabel} from '../../templates/viewer/label.js';
import {boxOf} from '../../templates/viewer/layout.js';
import {adjacentHit} from '../../templates/viewer/search.js';
import {flamec, sceneOf, seededRandom, staticBoxes} from './flamec.js';

const FUNCTIONS = ['a', 'b', 'c', 'd', 'all', 'e_[k]', '😀', '\uff21'];

/** Few names in many orders, so that there is recursion to fold and much to merge. */
function randomStacks(seed, columns = 1) {
  const random = seededRandom(seed);
  return Array.from({length: 120}, () => {
    const frames = Array.from({length: 1 + random(6)}, () => FUNCTIONS[random(1 + random(FUNCTIONS.length))]);
    const weights = columns === 1 ? [1 + random(9)] : [random(9), random(9)];
    return `main;${frames.join(';')} ${weights.join(' ')}`;
  });
}

function nodesUnder(node) {
  return [node, ...node.children.flatMap(nodesUnder)];
}

function assertSamePicture(svg, scene) {
  const [root] = scene.zooms;
  const expected = staticBoxes(svg);
  const actual = nodesUnder(root)
    .filter((node) => node.weight)
    .map((node) => boxOf(node, root, 1180 / scene.widthOf(root)));
  assert.equal(actual.length, expected.length);
  actual.forEach(({node, x, width}, index) => {
    const box = expected[index];
    // As in flamegraph.pl, the picture's root stands for --total.
    if (!node.parent && scene.settings.total) return;
    assert.deepEqual([scene.label(node.name), scene.format.digits(node.weight)], [box.name, box.weight]);
    assert.equal(Math.abs(box.y - expected[0].y), node.depth * scene.settings.rowHeight);
    assert.ok(Math.abs(box.x - 10 - x) < 0.11 && Math.abs(box.width - width) < 0.11, box.line);
  });
  return actual.map(({node}, index) => [node, expected[index]]);
}

function hexOf(fill) {
  return fill.startsWith('#') ? fill : cssColor(fill.match(/\d+/g).reduce((color, part) => color * 256 + +part, 0));
}

const PICTURES = [
  [],
  ['--sort', 'name'],
  ['--reverse'],
  ['--inverted'],
  ['--flamechart'],
  ['--total', '5000'],
  ['--factor', '1000'],
  ['--colors', 'java'],
  ['--flamechart', '--reverse'],
];
for (const options of PICTURES) {
  test(`boxes, shares and fills are the static picture's: ${options.join(' ') || 'no options'}`, async () => {
    const svg = flamec(randomStacks(1), ...options);
    const scene = await sceneOf(svg);
    for (const [node, box] of assertSamePicture(svg, scene)) {
      if (node.parent) assert.equal(parseFloat(formatShare(node.total, scene.whole())), parseFloat(box.share));
      assert.equal(cssColor(scene.fill(node)), hexOf(box.fill));
    }
  });
}

test('a share that ends in an exact half is rounded as in the static picture', () => {
  const boxes = staticBoxes(flamec([1, 3, 5, 7, 9, 11, 764].map((weight) => `f${weight} ${weight}`)));
  assert.deepEqual(
    boxes.map(({weight}) => formatShare(+weight, 800)),
    boxes.map(({share}) => share),
  );
});

for (const options of [[], ['--negate'], ['--reverse']]) {
  test(`a differential's fills are the static picture's: ${options.join(' ') || 'no options'}`, async () => {
    const svg = flamec(randomStacks(2, 2), ...options);
    const scene = await sceneOf(svg);
    for (const [node, box] of assertSamePicture(svg, scene)) assert.equal(cssColor(scene.fill(node)), hexOf(box.fill));
  });
}

const RESHAPINGS = [
  [{reverse: true}, ['--reverse']],
  [{order: 'name'}, ['--sort', 'name']],
  [{fold: true}, ['--fold-recursion']],
  [{hide: ['a', 'all']}, ['--hide', '^a$', '--hide', '^all$']],
  [{keep: ['b', 'c']}, ['--include', '^b$', '--include', '^c$']],
  [{drop: ['e_[k]']}, ['--exclude', '^e$']],
  [
    {keep: ['b'], drop: ['d'], hide: ['b'], fold: true, reverse: true},
    ['--include', '^b$', '--exclude', '^d$', '--hide', '^b$', '--fold-recursion', '--reverse'],
  ],
];
for (const [change, options] of RESHAPINGS) {
  test(`reshaping live gives what ${options.join(' ')} gives`, async () => {
    for (const lines of [randomStacks(3), randomStacks(4, 2)]) {
      const expected = flamec(lines, ...options);
      assertSamePicture(expected, await sceneOf(flamec(lines), change));
      assertSamePicture(expected, await sceneOf(flamec(lines, '--reverse'), {reverse: false, ...change}));
    }
  });
}

for (const [change, options] of RESHAPINGS.slice(2, 6)) {
  test(`a chart keeps its order in time under ${options.join(' ')}`, async () => {
    const lines = randomStacks(5);
    assertSamePicture(flamec(lines, '--flamechart', ...options), await sceneOf(flamec(lines, '--flamechart'), change));
  });
}

test("a function's callees and callers are those of --focus", async () => {
  const lines = randomStacks(6);
  const outline = (root) =>
    nodesUnder(root).map((node) => [node.depth - root.depth, root.tree.shape.names[node.name], node.total, node.own]);
  for (const stored of [[], ['--reverse']]) {
    const {zooms} = await sceneOf(flamec(lines, ...stored), {focus: 'b'});
    for (const [side, options] of [[], ['--reverse']].entries()) {
      const focused = await sceneOf(flamec(lines, '--focus', '^b$', ...options));
      assert.deepEqual(outline(zooms[side]), outline(focused.zooms[0].children[0]));
    }
  }
});

test('every node, in either direction, has the figures that its stacks add up to', async () => {
  const lines = randomStacks(7);
  const stacks = lines.map((line) => ({frames: line.split(' ')[0].split(';'), weight: +line.split(' ')[1]}));
  const sum = (chosen) => chosen.reduce((total, {weight}) => total + weight, 0);
  for (const [stored, reverse] of [
    [[], false],
    [[], true],
    [['--reverse'], false],
    [['--reverse'], true],
  ]) {
    const scene = await sceneOf(flamec(lines, ...stored), {reverse, search: '^c$'});
    const {names} = scene.profile;
    const [root] = scene.zooms;
    const shown = ({frames}) => (reverse ? [...frames].reverse() : frames);
    assert.equal(scene.hitWeigher(scene.hits)(0, 0), sum(stacks.filter(({frames}) => frames.includes('c'))));
    for (const node of nodesUnder(root).slice(1)) {
      const path = node.path.slice(1).map(({name}) => names[name]);
      const through = stacks.filter((stack) => path.every((name, depth) => shown(stack)[depth] === name));
      const beyond = through.filter((stack) => shown(stack).includes('c', node.depth - 1));
      assert.equal(scene.matcher(root.tree, scene.hits)(node), sum(beyond));
      const [{self, total}] = scene.tallies(node);
      assert.equal(self[names.indexOf('a')], sum(through.filter(({frames}) => frames.at(-1) === 'a')));
      assert.equal(total[names.indexOf('a')], sum(through.filter(({frames}) => frames.includes('a'))));
    }
    const hits = nodesUnder(root).filter(({name}) => scene.hits[name]);
    const step = (from, by) => adjacentHit(from, by, scene.hits, scene.matcher(root.tree, scene.hits), false);
    assert.deepEqual(
      hits.map((hit) => hits.indexOf(step(hit, 1))),
      [...hits.keys(), -1].slice(1),
    );
    assert.deepEqual(
      hits.map((hit) => hits.indexOf(step(hit, -1))),
      [-1, ...hits.keys()].slice(0, -1),
    );
  }
});

test('labels are the same at every width, for names made of everything that the rules look at', () => {
  const pieces = [
    'org',
    'Foo',
    'x1',
    '.',
    '.',
    '::',
    '::',
    ':',
    '/',
    '\\',
    '<',
    '>',
    '(',
    ')',
    '[',
    ']',
    '{',
    '}',
    ' x',
    '`',
    '#',
    '$',
    '~',
    '->',
    '-',
    '@',
    'operator',
    'js',
    'cold',
    'h0123456789abcdef',
    '42',
    '函数',
    'é',
    'e\u0301',
    '🔥',
    '한',
  ];
  const random = seededRandom(8);
  const randomName = () => Array.from({length: 1 + random(14)}, () => pieces[random(pieces.length)]).join('') + 'z';
  const stack = Array.from({length: 1500}, randomName)
    .map((name) => name.trim())
    .join(';');
  for (let columns = MIN_LABEL_COLUMNS; columns < 40; columns++) {
    const boxes = staticBoxes(
      flamec([`${stack} 1`], '--fontsize', '10', '--fontwidth', '1', '--width', `${columns * 10 + 30}`),
    );
    assert.equal(boxes.length, 1501);
    for (const {name, label} of boxes) assert.equal(fitLabel(name, columns), label, `${name} in ${columns}`);
  }
});
