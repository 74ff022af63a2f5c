// templates/embed.sh, which bundles the viewer for the SVG.
import assert from 'node:assert/strict';
import {execFileSync, spawnSync} from 'node:child_process';
import {appendFileSync, cpSync} from 'node:fs';
import {join} from 'node:path';
import {test} from 'node:test';
import {REPOSITORY, flamec, scratch} from './flamec.js';

const TEMPLATES = join(REPOSITORY, 'templates');
const embed = (part) => execFileSync('sh', [join(TEMPLATES, 'embed.sh'), part], {encoding: 'utf8'});

/** Runs embed.sh on a copy of the viewer that has one more line. */
function embedWith(line, part) {
  const copy = join(scratch, 'templates');
  for (const name of ['embed.sh', 'viewer']) cpSync(join(TEMPLATES, name), join(copy, name), {recursive: true});
  appendFileSync(join(copy, 'viewer/main.js'), line + '\n');
  return spawnSync('sh', [join(copy, 'embed.sh'), part], {encoding: 'utf8'});
}

test('the viewer takes less than 130,000 bytes, and is what flamec writes', () => {
  const parts = ['script', 'early', 'style'].map(embed);
  const size = Buffer.byteLength(parts.join(''));
  assert.ok(size < 130000, `${size} bytes`);
  const svg = flamec(['main 1']);
  assert.ok(parts.every((part) => svg.includes(part.trim())), 'flamec is older than templates/');
});

test('a comparison does not end the CDATA section', () => {
  assert.match(embedWith('console.log(self[self[0]] > 1);', 'script').stdout, /self\[self\[0\]\] >1/);
});

for (const [line, message] of [
  ["console.log(']]>');", /the script holds/],
  ["console.log('<!--');", /the script holds/],
  ["import {missing} from './dom.js'; missing();", /No matching export/],
]) {
  test(`the build fails on ${line}`, () => {
    const {status, stderr} = embedWith(line, 'c');
    assert.equal(status, 1);
    assert.match(stderr, message);
  });
}
