// Runs the real program, and reads its SVG without a browser.
import {execFileSync} from 'node:child_process';
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join, resolve} from 'node:path';
import {fileURLToPath} from 'node:url';
import {decodeProfile} from '../../templates/viewer/profile.js';
import {Scene} from '../../templates/viewer/scene.js';

export const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));
const FLAMEC = resolve(REPOSITORY, process.env.FLAMEC ?? 'build/flamec');
const ENTITIES = {amp: '&', lt: '<', gt: '>', quot: '"', apos: "'"};

export const scratch = mkdtempSync(join(tmpdir(), 'flamec-viewer-'));
process.on('exit', () => rmSync(scratch, {recursive: true}));
let fileCount = 0;

/** Writes a new scratch file and returns its path. */
export function save(extension, content) {
  const path = join(scratch, `${++fileCount}.${extension}`);
  writeFileSync(path, content);
  return path;
}

export function flamec(lines, ...options) {
  const input = lines.map((line) => line + '\n').join('');
  return execFileSync(FLAMEC, options, {input, encoding: 'utf8', maxBuffer: 2 ** 30, stdio: 'pipe'});
}

/** The graph as markup for the body of a page. */
export function inline(lines) {
  return flamec(lines).replace(/^.*?(?=<svg)/s, '');
}

function unescapeXml(text) {
  return text.replace(/&(?:#(\d+)|(\w+));/g, (entity, code, name) => ENTITIES[name] ?? String.fromCodePoint(code));
}

/** The scene that the viewer would have for this SVG, after a change to its state. */
export async function sceneOf(svg, change = {}) {
  const textOf = (section) =>
    [...svg.matchAll(new RegExp(`data-section="${section}">([^<]*)`, 'g'))].map((match) => match[1]).join('');
  const settings = JSON.parse(unescapeXml(/data-settings=(["'])(.*?)\1/s.exec(svg)[2]));
  const scene = new Scene(await decodeProfile(textOf), settings);
  await scene.chosen.loading({...scene.state, ...change});
  scene.show({...scene.state, ...change});
  return scene;
}

/** The frames of the static picture. */
export function staticBoxes(svg) {
  const frames = svg
    .slice(svg.indexOf('<g id="frames"'))
    .split('\n')
    .filter((line) => /^<g><title>/.test(line));
  return frames.map((line) => {
    const attribute = (name) => new RegExp(`<rect[^>]* ${name}="([^"]*)"`).exec(line)[1];
    const title = unescapeXml(/<title>(.*)<\/title>/.exec(line)[1]);
    const [, name, weight, share] = /^(.*) \(([\d,.]+) \S+, ([\d.]+%)[^(]*\)$/.exec(title);
    const label = unescapeXml(/<text[^>]*>([^<]*)</.exec(line)?.[1] ?? '');
    const [x, y, width] = ['x', 'y', 'width'].map((name) => Number(attribute(name)));
    return {name, weight, share, label, x, y, width, fill: attribute('fill'), line};
  });
}

/** Numbers below a limit, the same in every run. */
export function seededRandom(seed) {
  return (limit) => (seed = (seed * 48271) % 2147483647) % limit;
}
