import assert from 'node:assert/strict';
import {test} from 'node:test';
import {WeightFormat, formatShare} from '../../templates/viewer/format.js';
import {decodeState, encodeState} from '../../templates/viewer/state.js';
import {flamec, sceneOf} from './flamec.js';

const formatIn = (unit, decimals = 0, factor = 1) => new WeightFormat(decimals, {unit, factor});

test('a share reads as nothing or as everything only when it is', () => {
  const shares = [0, 1, 123456, 999999, 1000000, 25000000].map((part) => formatShare(part, 1000000));
  assert.deepEqual(shares, ['0%', '<0.01%', '12.35%', '>99.99%', '100%', '2,500.00%']);
});

test('weights keep every digit up to 2^53', () => {
  assert.equal(formatIn('samples').exact(1000), '1,000 samples');
  assert.equal(formatIn('samples').digits(0), '0');
  assert.equal(formatIn('samples').digits(2 ** 53 - 1), '9,007,199,254,740,991');
  assert.equal(formatIn('ms', 6).digits(2 ** 53 - 1), '9,007,199,254.740991');
  assert.equal(formatIn('ms', 6).digits(50), '0.00005');
  assert.equal(formatIn('ms', 0, 0.1).digits(3), '0.3');
});

test('past 2^53 only the digits that are sure are shown, in a difference too', () => {
  assert.equal(formatIn('cycles').digits(2 ** 62), '≈4.611686e+18');
  assert.equal(formatIn('cycles').change(2 ** 62 + 2 ** 45, 2 ** 62), '+≈3.5e+13');
});

test('times and sizes come in human units', () => {
  assert.deepEqual(
    [999, 1500, 2.5e6, 7.2e12].map((weight) => formatIn('ns').withUnit(weight)),
    ['999 ns', '1.50 µs', '2.50 ms', '7,200.00 s'],
  );
  assert.equal(formatIn('us').withUnit(1500), '1.50 ms');
  assert.equal(formatIn('bytes').withUnit(3 * 2 ** 20), '3.00 MiB');
  assert.equal(formatIn('bytes').change(0, 2048), '−2.00 KiB');
  assert.equal(formatIn('constructor').withUnit(5000), '5,000 constructor');
});

test('any name survives the URL, and nonsense in it is passed over', async () => {
  const defaults = (await sceneOf(flamec(['a 1'], '--reverse'))).initial;
  const state = {...defaults, zoom: ['a/b', 'x=1&y', '100%', 'é #'], hide: ['a,b'], reverse: false, search: '^a+'};
  assert.deepEqual(decodeState(encodeState(state, defaults), defaults), state);
  assert.notEqual(encodeState({...state, hide: ['a', 'b']}, state), '');
  assert.deepEqual(decodeState('zoom=%E0%A4&__proto__=1&=&what', defaults), defaults);
});
