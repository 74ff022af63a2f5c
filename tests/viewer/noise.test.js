// C and JavaScript both work out what is within noise. These tests hold the two equal, and look at what is shown.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {captionsOf} from '../../templates/viewer/captions.js';
import {formatShare} from '../../templates/viewer/format.js';
import {isNoise} from '../../templates/viewer/noise.js';
import {open} from './driver.js';
import {flamec, save, sceneOf, seededRandom, staticBoxes} from './flamec.js';
import {SLOW_PHASE, run, sample} from './recordings.js';

const NAMES = ['a', 'b', 'c', 'd'];

/** Where `grown` is set, a quarter of the stacks go on into `d`. */
function recording(seed, grown) {
  const random = seededRandom(seed);
  return Array.from({length: 1500 + random(100)}, (unused, index) => {
    const stack = Array.from({length: 1 + random(3)}, () => NAMES[random(1 + random(NAMES.length))]);
    if (grown && !random(4)) stack.push('d');
    return sample(index, 'app', 1, `start;main;${stack.join(';')}`, {period: 1000 + random(100)});
  });
}

const recorded = (seed, grown) => save('txt', recording(seed, grown).join('\n') + '\n');
const folded = (seed, grown) => save('folded', flamec(recording(seed, grown), '-f', 'folded', '--weight', 'count'));
const repeats = (make) =>
  ['--runs', ...[1, 2, 3].flatMap((seed) => ['--diff', make(seed)]), ...[4, 5, 6, 7].map((seed) => make(seed, true))];
const ONE_RUN = ['--diff', recorded(1), recorded(2, true)];
const COMPARISONS = {
  'one run a side': ONE_RUN,
  'sides that are swapped': [...ONE_RUN, '--negate', '--per', '1,3'],
  'runs with counts': repeats(recorded),
  'runs without counts': [...repeats(folded), '--normalize'],
};

function drawnNodes(node) {
  return node.weight ? [node, ...node.children.flatMap(drawnNodes)] : [];
}

function assertSameNoise(svg, scene) {
  const boxes = staticBoxes(svg).slice(1);
  const nodes = drawnNodes(scene.zooms[0]).slice(1);
  assert.equal(nodes.length, boxes.length);
  assert.deepEqual(new Set(nodes.map((node) => isNoise(scene.selfOf(node)))), new Set([true, false]));
  nodes.forEach((node, index) => {
    const {fill, line} = boxes[index];
    const change = scene.selfOf(node);
    assert.equal(scene.fill(node), fill.match(/\d+/g).reduce((color, part) => color * 256 + +part, 0), line);
    const ending = isNoise(change) ? '; ~)' : ` ±${formatShare(change[2], scene.wholeBefore)} of before)`;
    assert.ok(line.includes(ending), line);
  });
}

function assertSameMargins(csv, scene) {
  for (const cells of csv.trim().split('\n').slice(1).map((line) => line.split(','))) {
    const name = scene.idOf(JSON.parse(cells[0]));
    for (const [key, cell] of [['self', 10], ['total', 12]]) {
      const change = scene.functionWeights(name, key);
      assert.ok(Math.abs(change[2] - cells[cell] * 10 ** scene.format.decimals) <= 0.501, `${cells} ${change}`);
      assert.equal(isNoise(change), cells[cell + 1] === '~');
    }
  }
}

for (const [name, options] of Object.entries(COMPARISONS)) {
  test(`greys and intervals are those of the picture and the reports: ${name}`, async () => {
    const svg = flamec([], ...options);
    const reversed = flamec([], ...options, '--reverse');
    assertSameNoise(svg, await sceneOf(svg));
    assertSameNoise(reversed, await sceneOf(svg, {reverse: true}));
    assertSameNoise(svg, await sceneOf(reversed, {reverse: false}));
    assertSameMargins(flamec([], ...options, '-f', 'csv'), await sceneOf(svg));
  });
}

test('two ranges that are chosen in the viewer have the noise that the command line finds', async () => {
  const options = ['--start', '4', '--end', '6', '--diff-start', '0', '--diff-end', '4'];
  const scene = await sceneOf(flamec(SLOW_PHASE), {start: '4', end: '6', diffStart: '0', diffEnd: '4'});
  assertSameMargins(flamec(SLOW_PHASE, ...options, '-f', 'csv'), scene);
  const verdict = /, \w+ noise of .*/.exec(captionsOf(scene).at(-1))[0];
  assert.ok(flamec(SLOW_PHASE, ...options, '-f', 'top').includes(verdict), verdict);
});

test('live filters take the evidence along', async () => {
  const svg = flamec([], ...repeats(recorded));
  const weightsOf = async (change, key) => {
    const scene = await sceneOf(svg, change);
    return scene.functionWeights(scene.idOf('d'), key).map(Math.round);
  };
  const total = await weightsOf({}, 'total');
  assert.deepEqual(await weightsOf({keep: ['d']}, 'total'), total);
  assert.deepEqual(await weightsOf({hide: ['a', 'b', 'c'], fold: true}, 'self'), total);
});

test('the list has intervals, puts noise last, and leads to the place', async () => {
  const before = [...run(0, 9000, 'app', 1, 'start;main;same'), ...run(9000, 9100, 'app', 1, 'start;main;io;grew')];
  const after = [...run(0, 9900, 'app', 1, 'start;main;same'), ...run(9900, 10700, 'app', 1, 'start;main;io;grew')];
  const viewer = await open(after, {options: ['--weight', 'count', '--diff', save('txt', before.join('\n') + '\n')]});
  await viewer.button('Functions');
  const cells = (name) => viewer.row(name).locator('.cell').allTextContents();
  assert.match((await viewer.rows())[0], /^grew /);
  assert.match((await cells('grew'))[0], /^\+7\.69%±3\.\d\d%$/);
  assert.match((await cells('same'))[0], /^~±/);
  await viewer.button('Δ Total');
  assert.match((await viewer.rows()).at(-1), /^same /);
  await viewer.row('grew').click();
  assert.match((await viewer.figures())[0], /^Total 10 → 80 samples \+70 ±\d\d \(\+700/);
});
