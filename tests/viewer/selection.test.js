// C and JavaScript both select samples. These tests hold every selection in the viewer equal to the command line's.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {foldedLines} from '../../templates/viewer/folded.js';
import {LabelList} from '../../templates/viewer/picks.js';
import {binRows, gridOver, sumOf} from '../../templates/viewer/rows.js';
import {decodeState, encodeState} from '../../templates/viewer/state.js';
import {flamec, save, sceneOf} from './flamec.js';
import {SHOP_JFR, SLOW_PHASE, randomRecording, run, sample} from './recordings.js';

const saveRecording = (lines) => save('txt', lines.join('\n') + '\n');
const EXACT = saveRecording(randomRecording(1, 2000));
/** So many that they are stored in buckets. */
const BUCKETED = saveRecording(randomRecording(2, 64000));

/** The weights of each stack. */
function parseFolded(text, columns) {
  const rows = text.trim().split('\n').filter(Boolean).map((line) => line.split(' '));
  return new Map(rows.map((words) => [words.slice(0, -columns).join(' '), words.slice(-columns).map(Number)]));
}

/** The scene that a link leads to. */
async function follow(svg, link) {
  const {initial} = await sceneOf(svg);
  return sceneOf(svg, decodeState(link, initial));
}

const FILTER_OPTIONS = {keep: '--include', drop: '--exclude', hide: '--hide'};

/** A link's fields have the names and the values of options. */
function optionsOf(link) {
  return link.split('&').flatMap((field) => {
    const [key, value] = field.split(/=(.*)/);
    if (key === 'own') return ['--hide-libraries'];
    if (key === 'fold') return ['--fold-recursion'];
    if (key in FILTER_OPTIONS) return value.split('/').flatMap((name) => [FILTER_OPTIONS[key], `^${name}$`]);
    return [`--${key.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`)}`, decodeURIComponent(value)];
  });
}

async function assertSameStacks(input, svg, link, options = optionsOf(link)) {
  const scene = await follow(svg, link);
  assert.deepEqual(scene.missing, []);
  const columns = scene.isDiff ? 2 : 1;
  const expected = parseFolded(flamec([], input, ...options, '-f', scene.isDiff ? 'diff' : 'folded'), columns);
  const actual = parseFolded(foldedLines(scene).join(''), columns);
  assert.ok(expected.size > 0);
  if (scene.chosen.baselineScale === 1) return assert.deepEqual(actual, expected);
  // The two may round a scaled weight to other decimals.
  assert.deepEqual([...actual.keys()].sort(), [...expected.keys()].sort());
  for (const [stack, [before, after]] of expected) {
    assert.equal(actual.get(stack)[1], after, stack);
    assert.ok(Math.abs(actual.get(stack)[0] - before) <= Math.max(0.01, before / 10000), stack);
  }
}

const PERF_LINKS = [
  'event=cycles',
  'event=page-faults',
  'weight=count',
  'start=2&end=4.5',
  'start=-3',
  'end=0.1m&event=page-faults&weight=count',
  'start=@5007&end=@5009.5',
  'where=thread=^worker-',
  'where=thread!=2&where=tid=10[1-4]',
  'where=pool=^worker$&start=10',
  'groupBy=none',
  'groupBy=pool,tid',
  'granularity=module',
  'granularity=file&groupBy=none',
  'granularity=line',
  'own=true',
  'own=true&groupBy=none',
  'own=true&granularity=module',
  'own=true&drop=memcpy',
  'own=true&keep=inflate&drop=a',
  'own=true&hide=a&groupBy=none',
  'own=true&fold=true',
  'granularity=module&drop=libc.so.6',
  'granularity=module&hide=libc.so.6',
  'keep=worker-2&drop=b&start=3',
  'own=true&drop=malloc&start=4&end=6&diffStart=1&diffEnd=3',
  'start=4&end=6&diffStart=1&diffEnd=3',
  'start=4&end=5&diffStart=6&diffEnd=9&where=thread=worker',
  'diffEnd=7&groupBy=pool',
];
for (const [name, input] of Object.entries({'exact times': EXACT, buckets: BUCKETED})) {
  test(`with ${name}, a link selects what its options do`, async (t) => {
    const svg = flamec([], input);
    assert.equal((await sceneOf(svg)).chosen.metric.head.exact, input === EXACT);
    for (const link of PERF_LINKS) await t.test(link, () => assertSameStacks(input, svg, link));
  });
}

test('a filter on a function goes on holding at a granularity that has no such frame', async () => {
  const svg = flamec([], EXACT);
  for (const filters of ['keep=a&drop=malloc', 'hide=memcpy/a']) {
    const filtered = save('svg', flamec([], EXACT, ...optionsOf(filters)));
    for (const shape of ['granularity=module', 'granularity=file&groupBy=none&own=true']) {
      await assertSameStacks(filtered, svg, `${filters}&${shape}`, optionsOf(shape));
    }
  }
});

test('every metric of a JFR recording, weighed or counted, is selected as its options select it', async (t) => {
  const svg = flamec([], SHOP_JFR);
  const {measures} = (await sceneOf(svg)).chosen;
  assert.ok(measures.length > 3);
  for (const {event, weight} of measures) {
    const measure = `event=${event}${weight && '&weight=count'}`;
    const {times} = (await follow(svg, measure)).chosen.metric.rows;
    // From within one sample to within another, so that waits are cut at both ends.
    const [start, end] = [0.3, 0.8].map((share) => ((times[Math.floor(times.length * share)] + 1e6) / 1e9).toFixed(6));
    const choices = ['groupBy=thread', 'granularity=file', 'granularity=module&groupBy=pool', 'own=true'];
    if (times.length > 20) choices.push(`start=${start}&end=${end}`);
    for (const link of choices.map((choice) => `${measure}&${choice}`)) {
      await t.test(link, () => assertSameStacks(SHOP_JFR, svg, link));
    }
  }
});

test('a date, or a time of day, selects what it does on the command line', async () => {
  const svg = flamec([], SHOP_JFR);
  const {clock} = (await sceneOf(svg)).chosen;
  const middle = clock.length / 2;
  await assertSameStacks(SHOP_JFR, svg, `start=${clock.dateOf(middle).toISOString()}`);
  await assertSameStacks(SHOP_JFR, svg, `start=${clock.timeOfDay(middle)}`);
});

test('lines are those that the graph stores: of the innermost frames', async () => {
  const svg = flamec([], SHOP_JFR);
  await assertSameStacks(save('svg', svg), svg, 'granularity=line');
  assert.match(foldedLines(await follow(svg, 'granularity=line')).join(''), /Shop.price;Shop.tax:51 87/);
});

for (const options of [['--tid'], ['--group-by', 'pool'], ['--weight', 'count'], ['--start', '3', '--end', '9']]) {
  test(`a graph made with ${options.join(' ')} opens on what they select`, async () => {
    const scene = await sceneOf(flamec([], EXACT, ...options));
    const expected = flamec([], EXACT, ...options, '-f', 'folded');
    assert.deepEqual(parseFolded(foldedLines(scene).join(''), 1), parseFolded(expected, 1));
  });
}

test('a link names what this recording does not have', async () => {
  const scene = await follow(flamec([], EXACT), 'event=alloc&start=99&where=colour=red&where=thread=(&groupBy=size');
  assert.deepEqual(scene.missing, ['99', 'colour=red', 'thread=(', 'size', 'alloc']);
  assert.equal(encodeState(scene.state, scene.initial), '');
});

test('conditions come back from a link as they went in', async () => {
  const {initial} = await sceneOf(flamec([], EXACT));
  const where = ['thread=^a/b&c=d$', 'pool!=%'];
  assert.deepEqual(decodeState(encodeState({...initial, where}, initial), initial).where, where);
});

test('the timeline has the weight of all, of a frame and of the matches, whatever the range', async () => {
  const scene = await sceneOf(flamec(SLOW_PHASE), {groupBy: 'none', start: '5', end: '7', search: 'memcpy'});
  const seconds = (source) => [...binRows(source, gridOver({from: 0, to: 1e10}, 2e9))[0]].map((weight) => weight / 1e9);
  const compress = scene.follow(['main', 'serve', 'compress']).node;
  assert.deepEqual(seconds(scene.activity.sources[0]), [4, 4, 6, 4, 4]);
  assert.deepEqual(seconds(scene.activity.through(compress)), [0, 0, 2, 0, 0]);
  assert.deepEqual(seconds(scene.activity.matching(scene.hits)), [2, 2, 0, 2, 2]);
  scene.show({...scene.state, drop: ['parse'], hide: ['serve'], reverse: true});
  assert.deepEqual(seconds(scene.activity.sources[0]), [2, 2, 4, 2, 2]);
  assert.deepEqual(seconds(scene.activity.through(scene.follow(['memcpy', 'reply', 'main']).node)), [2, 2, 0, 2, 2]);
});

test('a wait is spread over the timeline, and none of it is lost', async () => {
  const {chosen} = await sceneOf(flamec([], SHOP_JFR), {event: 'lock'});
  const [source] = chosen.sources;
  assert.ok(source.rows.durations.some((duration) => duration > 1e6));
  const [bins] = binRows(source, gridOver(chosen.span, 1e6));
  assert.ok(Math.abs(sumOf(bins) / chosen.storedTotal - 1) < 1e-9);
});

test('picking threads makes a condition that the command line takes', async () => {
  const scene = await sceneOf(flamec([], EXACT));
  const pick = (text) => {
    const list = new LabelList(scene, 'thread');
    const entry = list.entries.flatMap((pool) => [pool, ...pool.members]).find((other) => other.text === text);
    scene.show({...scene.state, where: list.toggle(entry)});
    return scene.state.where;
  };
  assert.deepEqual(pick('worker'), ['pool=^worker$']);
  assert.deepEqual(pick('worker-1'), ['thread=^worker-2$']);
  const [condition] = pick('io(a|b)');
  const roots = flamec([], EXACT, '--where', condition, '-f', 'folded').match(/^[^;]+/gm);
  assert.deepEqual(new Set(roots), new Set(['worker-2', 'io(a|b)']));
  pick('worker-2');
  assert.deepEqual(pick('io(a|b)'), []);
});

/** Each lane's calls of one function, as `start-end` in milliseconds. */
function callsOf({chart, profile}, name) {
  const find = (call) => (profile.names[call.name] === name ? [call] : call.children.flatMap(find));
  const times = (lane) => find(lane).map(({start, end}) => `${start / 1e6}-${end / 1e6}`);
  return Object.fromEntries(chart.lanes.map((lane) => [profile.names[lane.name], times(lane)]));
}

const CALLS = [
  ...run(0, 100, 'worker', 101, 'main;fetch'),
  ...run(100, 150, 'worker', 101, 'main;wrap;fetch'),
  ...run(7000, 7200, 'worker', 101, 'main;fetch'),
  ...run(50, 80, 'worker', 102, 'main;fetch'),
];

test('a chart keeps apart two threads of one name, and two calls with idle time between them', async () => {
  for (const scene of [await sceneOf(flamec(CALLS, '--flamechart')), await sceneOf(flamec(CALLS), {order: 'time'})]) {
    assert.deepEqual(callsOf(scene, 'main'), {'worker (101)': ['0-150', '7000-7200'], 'worker (102)': ['50-80']});
    assert.deepEqual(callsOf(scene, 'fetch')['worker (101)'], ['0-100', '100-150', '7000-7200']);
    scene.show({...scene.state, hide: ['wrap']});
    assert.deepEqual(callsOf(scene, 'fetch')['worker (101)'], ['0-150', '7000-7200']);
    scene.show({...scene.state, hide: [], drop: ['wrap'], start: '6'});
    assert.deepEqual(callsOf(scene, 'main'), {'worker (101)': ['0-100', '7000-7200']});
  }
});

test('a call goes on across missed samples only where the sampler often misses them', async () => {
  const mainOf = async (...times) => {
    const lines = times.map((ms) => sample(ms, 'app', 101, 'main'));
    return callsOf(await sceneOf(flamec(lines), {order: 'time'}), 'main')['app (101)'];
  };
  assert.deepEqual(await mainOf(0, 10, 21, 30, 40, 70, 80), ['0-50', '70-90']);
  assert.deepEqual(await mainOf(0, 30, 40, 70, 100, 500), ['0-110', '500-510']);
});

test('in a chart without times, the zoom stays on its call through Drop and a change of order', async () => {
  const scene = await sceneOf(flamec(['m;a;x 1', 'm;b 2', 'm;a;y 4', 'm;c 8', 'm;a;z 16'], '--flamechart'));
  const change = (members) => {
    scene.show({...scene.state, ...members});
    return scene.zooms[0].total;
  };
  assert.equal(change({zoom: scene.stepsOf(scene.zooms[0].children[0].children[2])}), 4);
  assert.equal(change({drop: ['x']}), 4);
  assert.equal(change({order: 'width'}), 20);
  assert.equal(change({order: 'time'}), 4);
});
