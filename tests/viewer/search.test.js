// What a search finds, and stepping through its matches.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {fitLabel} from '../../templates/viewer/label.js';
import {LOCKS, deepStack, open} from './driver.js';
import {flamec, sceneOf} from './flamec.js';

const NAMES = [
  'com/sun/tools/javac/tree/JCTree$JCMethodInvocation.accept',
  'Attr.lambda$visit$0',
  'Attr.visitLambda',
  'src/ui::Menu::draw<Dark>(int)',
  'java/util/Map.get(Ljava/lang/Object|)V',
  'operator[]',
  'net/http.(*conn).serve',
  'std::vector<std::pair<int, int>>::push_back(int&&) const',
  'read_[k]',
];
const SVG = flamec(NAMES.map((name) => `main;${name} 1`));

async function find(search, searchAs = '') {
  const {found, profile} = await sceneOf(SVG, {search, searchAs});
  await found.pending;
  return [found.problem || found.takenAs, ...profile.names.filter((name, index) => found.hits[index])];
}

test('every label that a box can show finds its frame, with spaces around it too', async () => {
  for (const name of NAMES) {
    const labels = new Set(Array.from({length: 60}, (unused, columns) => fitLabel(name, columns + 3)));
    for (const label of name.endsWith('_[k]') ? [name] : labels) {
      const [takenAs, ...found] = await find(` ${label} `);
      assert.ok(takenAs === 'text' && found.includes(name), `${label} should find ${name}`);
    }
  }
});

test('a query is text if a name holds it, and otherwise a pattern, unless it is told which', async () => {
  assert.deepEqual(await find('lambda$'), ['text', 'Attr.lambda$visit$0']);
  assert.deepEqual(await find('lambda$', 'pattern'), ['pattern', 'Attr.visitLambda']);
  assert.deepEqual(await find('^attr.*da$ '), ['pattern', 'Attr.visitLambda']);
  assert.deepEqual(await find('^attr', 'text'), ['text']);
  assert.deepEqual(await find('operator[', 'pattern'), ['Not a valid pattern']);
  assert.equal((await sceneOf(SVG, {search: ' '})).hits, null);
});

test('the search box says how it took the query, and a click changes that', async () => {
  const viewer = await open(['main;lambda$0 70', 'main;visitLambda 30']);
  const outcome = async () => [await viewer.matches(), await viewer.text('[name=searchAs]')];
  await viewer.search('lambda$');
  assert.deepEqual(await outcome(), ['70.00% of all | 70 samples', 'as text']);
  await viewer.button('as text');
  await viewer.reload();
  assert.deepEqual(await outcome(), ['30.00% of all | 30 samples', 'as pattern']);
  await viewer.press('Escape');
  await viewer.search('lambda$');
  assert.equal((await outcome())[1], 'as text');
});

test('a pattern that would never end leaves the page alive, and is given up', async () => {
  const viewer = await open([`main;${'a'.repeat(80)} 1`, 'main;other 3']);
  await viewer.locate('input').fill('(\\w+\\.?)+Attrx');
  assert.equal(await viewer.hover(2, 0.5), 'other');
  assert.match(await viewer.matches(), /^This pattern takes too long/);
  await viewer.locate('input').fill('(o|x)+ther');
  assert.equal(await viewer.matches(), '75.00% of all | 3 samples');
});

test('stepping counts the matches, and says when it leaves the zoom', async () => {
  const viewer = await open(LOCKS, {suffix: '#zoom=app/b&search=lock|work'});
  const step = async (key) => {
    await viewer.press(key);
    return viewer.text('.place');
  };
  assert.deepEqual([await step('n'), await viewer.text('.toast')], ['1 of 3', '']);
  assert.deepEqual(
    [await step('n'), await viewer.text('.toast')],
    ['2 of 3', 'Left the zoom for this match: now showing all'],
  );
  assert.deepEqual(
    [await step('n'), await step('n'), await step('N'), await step('ArrowDown')],
    ['3 of 3', '1 of 3', '3 of 3', ''],
  );
});

test('stepping says when it zooms in, and that there are too many matches to count', async () => {
  const lines = Array.from({length: 3000}, (line, index) => `f${index};${deepStack('g', 198)};leaf 1`);
  const viewer = await open(lines, {suffix: '#search=leaf'});
  await viewer.press('n');
  assert.deepEqual(await viewer.texts('.place, .toast'), ['1 of 2,499+', 'Zoomed to f0 for this match']);
});

test('stepping and the arrows scroll a wide graph sideways', async () => {
  const viewer = await open(LOCKS, {options: ['--width', '5000'], suffix: '#search=work'});
  for (const keys of [['n'], ['ArrowLeft', 'ArrowLeft']]) {
    await viewer.press(...keys);
    const {x} = await viewer.locate('.selection').boundingBox();
    assert.ok(x >= 0 && x < 1200, `${await viewer.name()} is at ${x}`);
  }
});
