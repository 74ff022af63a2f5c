// C and JavaScript both read functions, files and modules out of names. These tests hold the two equal.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {foldedLines} from '../../templates/viewer/folded.js';
import {rankFunctions} from '../../templates/viewer/functions.js';
import {flamec, sceneOf, seededRandom} from './flamec.js';

const NAMES = [
  'main', 'f', 'f_[j]', 'f_[i]', 'f_[0]', 'f_[1]', 'f_[k]', 'malloc', '[unknown]', '[truncated]', 'sort.part.0',
  'JS:~g /app/a.js:1:2', 'JS:*g /app/a.js:1:2', "JS:+'g /app/a.js:1:2", 'LazyCompile:^g /app/a.js:1:2', 'JS::Value',
  'JS:h node:fs:3:4', 'JS:h file:///app/node_modules/@x/y/z.js:1:1', '(anonymous app.js:4)', 'thread (7)',
  'run (app.py:3)', 'dot (/v/site-packages/numpy/a.py)', 'load (<frozen importlib._bootstrap>:9)', 'py::f:/a/b.py',
  'cli.py:parse:12', 'com/acme/Shop$1.run_[j]', 'com/acme/Shop:.buy', 'int java.lang.String.hashCode()', 'Shop.tax_[0]',
  'café.Menu.draw', 'main.Run', 'net/http.(*conn).serve', 'gopkg.in/yaml%2ev3.parse', 'sync.Mutex.Lock',
  'runtime.memmove (memmove.s:9)',
  'void std::sort<a b>(int, int)', '<shop::Cart as core::fmt::Debug>::fmt', 'operator new(unsigned long)',
  'Foo::operator std::string', 'libc.so.1`read', 'app`0x12', 'List`1.Add', '[libz.so.1]', '/usr/lib/libm.so.6',
];
const random = seededRandom(7);
const LINES = Array.from({length: 300}, () =>
  `${Array.from({length: 1 + random(5)}, () => NAMES[random(NAMES.length)]).join(';')} ${1 + random(9)}`);
const SVG = flamec(LINES, '--from', 'folded');

const CHANGES = [
  [{granularity: 'module'}, ['--granularity', 'module']],
  [{granularity: 'file'}, ['--granularity', 'file']],
  [{own: true}, ['--hide-libraries']],
  [{own: true, granularity: 'file'}, ['--hide-libraries', '--granularity', 'file']],
  [{fold: true}, ['--fold-recursion']],
  [{drop: ['f_[i]']}, ['--exclude', '^f(_\\[[ji01]\\])$'], ['f']],
  [{keep: ['JS:*g /app/a.js:1:2']}, ['--include', '^JS:g ']],
  [{hide: ['JS:g /app/a.js:1:2']}, ['--hide', '^JS:g ']],
];
for (const [change, options, dropped = []] of CHANGES) {
  test(`${JSON.stringify(change)} gives what ${options.join(' ')} gives`, async () => {
    // A pattern for the plain `f` would match the kernel's too, so its stacks are taken out here.
    const lines = LINES.filter((line) => !line.replace(/ \d+$/, '').split(';').some((name) => dropped.includes(name)));
    const expected = flamec(lines, ...options, '-f', 'folded').split(/(?<=\n)/);
    assert.deepEqual(foldedLines(await sceneOf(SVG, change)).sort(), expected.sort());
  });
}

test('the list of functions is that of -f csv', async () => {
  const scene = await sceneOf(SVG);
  const [{self, total}] = scene.tallies();
  const rows = rankFunctions(scene.tallies(), 'self', null, scene.profile.functionOf).map((name) =>
    `${scene.profile.names[name]} ${self[name]} ${total[name]}`);
  const expected = [...flamec(LINES, '-f', 'csv').matchAll(/^"(.*)",(\d+),[\d.]+,(\d+),/gm)];
  assert.deepEqual(rows.sort(), expected.map((row) => row.slice(1).join(' ')).sort());
});

test('callers, callees and the search take a function with all its marks', async () => {
  const svg = flamec(['a;JS:~g x.js:1;c 1', 'b;JS:*g x.js:1;d 2', 'e 4']);
  const scene = await sceneOf(svg, {focus: 'JS:~g x.js:1'});
  const namesUnder = ({children}) => children.map(({name}) => scene.label(name));
  assert.deepEqual(scene.zooms.map(namesUnder), [['d', 'c'], ['b', 'a']]);
  assert.equal(scene.label(scene.zooms[0].name), 'JS:g x.js:1');
  const searches = [['JS:g', '', 3], ['^JS:g', 'pattern', 3], ['JS:*g x.js:1', '', 3], ['JS:*', 'text', 2]];
  for (const [search, searchAs, weight] of searches) {
    scene.show({...scene.state, focus: '', search, searchAs});
    assert.equal(scene.matcher(scene.trees[0], scene.hits)(scene.trees[0].root), weight, search);
  }
});
