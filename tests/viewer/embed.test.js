// templates/embed.sh shrinks the viewer with sed. A real tokenizer checks its work here.
import assert from 'node:assert/strict';
import {execFileSync, spawnSync} from 'node:child_process';
import {appendFileSync, cpSync, readFileSync, readdirSync} from 'node:fs';
import {join} from 'node:path';
import {test} from 'node:test';
import {parse} from 'acorn';
import ts from 'typescript';
import {REPOSITORY, flamec, scratch} from './flamec.js';

const TEMPLATES = join(REPOSITORY, 'templates');
const embed = (part) => execFileSync('sh', [join(TEMPLATES, 'embed.sh'), part], {encoding: 'utf8'});

function tokensOf(source) {
  const onToken = [];
  const onInsertedSemicolon = (at) => assert.fail(`no semicolon after ${source.slice(at - 40, at)}`);
  parse(source, {ecmaVersion: 'latest', sourceType: 'module', onToken, onInsertedSemicolon});
  return onToken.slice(0, -1).map(({start, end, type}) => ({text: source.slice(start, end), kind: type.label}));
}

/** The properties that the modules use and the language or the browser defines. */
function platformProperties(paths) {
  const program = ts.createProgram(paths, {allowJs: true, target: ts.ScriptTarget.ESNext, types: []});
  const checker = program.getTypeChecker();
  const found = new Set();
  const visit = (node) => {
    const declaration = ts.isPropertyAccessExpression(node) && checker.getSymbolAtLocation(node)?.valueDeclaration;
    if (declaration && program.isSourceFileDefaultLibrary(declaration.getSourceFile())) found.add(node.name.text);
    ts.forEachChild(node, visit);
  };
  for (const path of paths) visit(program.getSourceFile(path));
  return [...found];
}

test('the script is the modules, token for token, with only its own identifiers renamed', () => {
  const modules = /modules='([^']*)'/.exec(readFileSync(join(TEMPLATES, 'embed.sh'), 'utf8'))[1].split(/\s+/);
  const files = modules.map((module) => `${module}.js`);
  assert.deepEqual(
    [...files].sort(),
    readdirSync(join(TEMPLATES, 'viewer')).filter((file) => file.endsWith('.js')),
  );
  const paths = files.map((file) => join(TEMPLATES, 'viewer', file));
  const sources = paths.map((path) => readFileSync(path, 'utf8'));
  const expected = tokensOf(`(() => {'use strict';${sources.join('').replace(/^import .*|^export /gm, '')}})();`);
  const actual = tokensOf(embed('script'));
  const renamed = new Map();
  expected.forEach(({text, kind}, index) => {
    if (kind === 'name' && !renamed.has(text)) renamed.set(text, actual[index].text);
    assert.equal(actual[index].text, kind === 'name' ? renamed.get(text) : kind === 'const' ? 'let' : text);
  });
  assert.equal(actual.length, expected.length);
  assert.equal(new Set(renamed.values()).size, renamed.size);
  const platform = platformProperties(paths);
  assert.ok(platform.includes('fillText'));
  assert.deepEqual(
    platform.filter((name) => (renamed.get(name) ?? name) !== name),
    [],
  );
});

test('the viewer takes less than 60,000 bytes, and is what flamec writes', () => {
  const [script, style] = [embed('script'), embed('style')];
  assert.ok(Buffer.byteLength(script + style) < 60000, `${Buffer.byteLength(script + style)} bytes`);
  const svg = flamec(['main 1']);
  assert.ok(svg.includes(script.trim()) && svg.includes(style.trim()), 'flamec is older than templates/');
});

for (const text of [']]>', '</ScRiPt', '<!--']) {
  test(`a module that holds ${text} fails the build`, () => {
    const copy = join(scratch, 'templates');
    cpSync(TEMPLATES, copy, {recursive: true});
    appendFileSync(join(copy, 'viewer/main.js'), `console.log('${text}');\n`);
    const {status, stderr} = spawnSync('sh', [join(copy, 'embed.sh'), 'c'], {encoding: 'utf8'});
    assert.equal(status, 1);
    assert.match(stderr, /the script holds/);
  });
}
