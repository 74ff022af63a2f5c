// Differentials and --total: colours, figures and captions must agree in every view.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {captionsOf, differentialCaptions} from '../../templates/viewer/captions.js';
import {cssColor} from '../../templates/viewer/color.js';
import {CHANGED, open} from './driver.js';
import {flamec, sceneOf} from './flamec.js';

const GREW = ['main;a;hot 10 60', 'main;b;hot 10 40', 'main;cold 50 50'];

function fillsAlong(scene, node) {
  const fills = [];
  for (; node; [node] = node.children) fills.push(`${scene.label(node.name)} ${cssColor(scene.fill(node))}`);
  return fills;
}

test('among callers, only the function that grew has the colour of growth', async () => {
  const reversed = await sceneOf(flamec(GREW), {reverse: true});
  assert.deepEqual(fillsAlong(reversed, reversed.zooms[0]), [
    'all #ffffff',
    'hot #ff0000',
    'a #ffffff',
    'main #ffffff',
  ]);
  const focused = await sceneOf(flamec(GREW), {focus: 'hot'});
  assert.deepEqual(
    focused.zooms.map((root) => fillsAlong(focused, root)),
    [['hot #ff0000'], ['hot #ff0000', 'a #ffffff', 'main #ffffff']],
  );
});

test('with --negate, the figures, the list, the search and the captions all take the sides as swapped', async () => {
  const viewer = await open(CHANGED, {options: ['--negate']});
  assert.equal(await viewer.hover(2, 0.7), 'cache');
  assert.equal((await viewer.figures())[0], 'Total 400 → 200 samples −200 (−50.00%)');
  assert.equal(await viewer.locate('[name=before]').getAttribute('aria-pressed'), 'true');
  await viewer.button('Functions');
  assert.deepEqual((await viewer.rows()).slice(0, 2), ['scan +150 +150', 'get −100 −100']);
  assert.equal(await viewer.row('scan').locator('.grew').count(), 2);
  await viewer.search('cache');
  assert.match(await viewer.matches(), /^40.00% → 20.00% of all/);
  assert.match(await viewer.text('.notes'), /Added, so without width here: 150 samples/);
});

test('the captions follow the filters and the widths', async () => {
  const viewer = await open([...CHANGED, 'app;fresh 0 30']);
  const captions = async () => (await viewer.texts('.notes > span')).slice(4);
  const first = await captions();
  await viewer.button('Before widths');
  assert.deepEqual(await captions(), [
    'Before: 1,000 samples. After: 1,030 samples (+3.00%).',
    'Added, so without width here: 30 samples, 2.91% of after, in app > fresh (30).',
  ]);
  await viewer.click(2, 0.9, {key: 'Shift'});
  await viewer.press('d', 'b');
  assert.deepEqual(await captions(), ['Before: 850 samples. After: 1,030 samples (+21.18%).']);
  await viewer.button('Reset');
  assert.deepEqual(await captions(), first);
});

test("the viewer words a differential's captions as flamec does", async () => {
  const lines = [
    ...CHANGED,
    'app 0 5',
    ...[1, 2, 3, 4].flatMap((size) => [`old${size};x ${size} 0`, `new${size};x 0 ${size}`]),
  ];
  for (const options of [[], ['--negate'], ['--reverse']]) {
    const scene = await sceneOf(flamec(lines, ...options));
    const withHyphens = differentialCaptions(scene).map((line) => line.replace('−', '-'));
    assert.deepEqual(withHyphens, scene.settings.captions);
  }
});

test("a live filter does not leave flamec's own filter speaking for the view", async () => {
  const svg = flamec(['a 50', 'b 30', 'c 20'], '--exclude', 'c');
  assert.match(captionsOf(await sceneOf(svg))[0], /^Filtered: this shows 80/);
  assert.match(captionsOf(await sceneOf(svg, {drop: ['b']}))[0], /^Filtered: the first view shows 80/);
});

test("--total is what shares are of, and is nobody's weight", async () => {
  const viewer = await open(['main;a 60', 'main;b 40'], {options: ['--total', '200'], suffix: '#drop=b&panel=tree'});
  assert.equal((await viewer.figures())[0], 'Total 60 samples 30.00% of all');
  assert.equal((await viewer.rows())[0], 'all 0 60');
  assert.deepEqual([await viewer.hover(1, 0.29), await viewer.hover(1, 0.31)], ['main', '']);
  assert.match(await viewer.text('.notes'), /Shares of all are of 200 samples/);
  const changed = await open(['main 80 100'], {options: ['--total', '200']});
  assert.equal((await changed.figures())[0], 'Total 80 → 100 samples +20 (+25.00%)');
});
