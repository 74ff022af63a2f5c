// What a frame's name tells: its function, its file and its module. The rules are those of
// src/profile/function_names.c and src/view/code/whereabouts.c, which say why.

/** @typedef {{file: string, module: string}} Place */

const NATIVE = 1;
const CPP = 2;
const JAVA = 3;
const INLINED = 5;
const KERNEL = 6;

/**
 * A name without the suffix that marks its kind.
 * @param {string} name
 */
export function shownName(name) {
  return name.endsWith(']') ? name.replace(/(.)_\[[kjiw01]\]$/, '$1') : name;
}

/**
 * A name without what says how its code ran. The kernel's and a waker's marks stay.
 * @param {string} name
 */
export function functionName(name) {
  return name.replace(/_\[[ji01]\]$/, '').replace(/^(JS|LazyCompile|(Interpreted)?Function):(?!:)([~^+*]'?)?/, 'JS:');
}

/** @param {string} text */
function withoutLineAndColumn(text) {
  return text.replace(/(:\d+){1,2}$/, '');
}

/** @param {string} name */
function placeInName(name) {
  if (name.endsWith(')')) return /(?:\(anonymous | \()([^(]*)\)$/.exec(name)?.[1] ?? '';
  if (name.startsWith('py::')) return /^py::[^:]*:(.*)/.exec(name)?.[1] ?? '';
  if (/^(<frozen |[^ ]*\.py:)/.test(name)) return name.split(':', 1)[0];
  return /:\d+$/.test(name) && name.includes(' ') ? name.slice(name.lastIndexOf(' ') + 1) : '';
}

/** @param {string} name */
function fileInName(name) {
  const file = withoutLineAndColumn(placeInName(name)).replace(/^file:\/\//, '');
  return /^node:|^<frozen |\.[a-z]{1,4}$/i.test(file) ? file : '';
}

/** @param {string} name */
function binaryInName(name) {
  if (/^\/|^\[.*\]$/.test(name)) return name.includes('.so') ? name.replace(/^\[(.*)\]$/, '$1') : '';
  return /^([^`]*)`(\D|0x)/.exec(name)?.[1] ?? '';
}

/** @param {string} name */
function withoutReturnType(name) {
  let start = 0;
  for (let at = 0, depth = 0; at < name.length && (depth || name[at] !== '('); at++) {
    if (name[at] === '<') depth++;
    else if (name[at] === '>' && depth) depth--;
    else if (name[at] === ' ' && !depth) start = at + 1;
  }
  const rest = name.slice(start);
  return /^[^(]*([<.]|::)/.test(rest) && !name.slice(0, start).includes('operator ') ? rest : name;
}

/**
 * With its last dot or slash.
 * @param {string} code
 * @param {number} kind
 */
function javaPackage(code, kind) {
  const [, prefix = '', , moreParts, member] =
    /^([a-z][\w$\x80-\uffff]*([./])([a-z][\w$\x80-\uffff]*\2)*)[A-Z$][\w$\x80-\uffff]*(\.)?/.exec(code) ?? [];
  return ![NATIVE, CPP, KERNEL].includes(kind) && (kind === JAVA || moreParts || member) ? prefix : '';
}

/**
 * @param {string} code
 * @param {number} kind
 */
function javaClass(code, kind) {
  const prefix = javaPackage(code, kind);
  return prefix || kind === JAVA ? prefix + code.slice(prefix.length).split(/[^\w\x80-\uffff]/, 1)[0] : '';
}

/** @param {string} code */
function goPackage(code) {
  const [path] = code.split(/[^\w./%-]/, 1);
  const dot = path.indexOf('.', path.lastIndexOf('/'));
  const isClone = /^(cold|part|isra|constprop|lto_priv|llvm|\d+)\b/.test(path.slice(dot + 1));
  return dot > 0 && /^[a-z]/.test(path) && !isClone ? path.slice(0, dot) : '';
}

/** @param {string} file */
function installedPackage(file) {
  const folder = ['node_modules/', 'site-packages/', 'dist-packages/'].find((part) => file.includes(part));
  const parts = folder ? file.slice(file.lastIndexOf(folder) + folder.length).split('/') : [''];
  return parts.slice(0, parts[0].startsWith('@') ? 2 : 1).join('/');
}

/**
 * @param {string} code The name without its mark and its return type.
 * @param {number} kind
 * @param {Place} place
 */
function moduleOf(code, kind, {file, module}) {
  const binary = module.slice(module.lastIndexOf('/') + 1);
  const prefix = javaPackage(code, kind);
  if (file.endsWith('.go') || (file.endsWith('.s') && goPackage(code))) return goPackage(code) || file;
  if (binary && !/\.map$|^jitted-/.test(binary)) return binary;
  if (kind === KERNEL) return '[kernel]';
  if (prefix && (!file || kind === JAVA)) return prefix.slice(0, -1).replaceAll('/', '.');
  if (file) return installedPackage(file) || file;
  return javaClass(code, kind) || goPackage(code) || /^<?(\w+)::/.exec(code)?.[1] || binary;
}

/**
 * Whether a frame has no module but its caller's.
 * @param {string} name
 * @param {number} kind
 * @param {Place} origin
 */
export function liesInCaller(name, kind, origin) {
  return kind === INLINED && !origin.module && !javaPackage(withoutReturnType(shownName(name)), kind);
}

/**
 * The file or the module that a frame belongs to, or else the nearest thing that is known of it.
 * @param {string} name
 * @param {number} kind
 * @param {Place} origin
 * @param {string} granularity
 */
export function coarseName(name, kind, origin, granularity) {
  const shown = shownName(name);
  const code = withoutReturnType(shown);
  const place = {file: origin.file || fileInName(shown), module: origin.module || binaryInName(shown)};
  const file = granularity === 'file' && (place.file || javaClass(code, kind).replaceAll('/', '.'));
  return file || moduleOf(code, kind, place) || name;
}
