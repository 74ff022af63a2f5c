// Fits a name into a box. src/layout/label.c follows the same rules and explains them.

export const MIN_LABEL_COLUMNS = 3;

const ZERO_WIDTH = /(?!\xad)[\p{M}\p{Cf}\p{Zl}\p{Zp}]/u;
const DOUBLE_WIDTH =
  /[\u1100-\u115f\u2e80-\u303e\u3041-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}\p{EPres}]/u;
const NOT_A_SEGMENT =
  /^(?:(?:c|cc|cpp|h|go|rs|java|js|mjs|ts|py|rb|php|so|dll|exe|cold|part|isra|constprop|llvm|lto_priv)(?![\w$\x80-\uffff])|h[\da-fA-F]{16})/;

/** @param {string} character */
function columnsOf(character) {
  if (character < '\x80') return 1;
  return ZERO_WIDTH.test(character) ? 0 : DOUBLE_WIDTH.test(character) ? 2 : 1;
}

/**
 * The longest beginning of a text that fits.
 * @param {string} text
 * @param {number} columns
 */
function clip(text, columns) {
  let length = 0;
  for (const character of text) {
    if ((columns -= columnsOf(character)) < 0) break;
    length += character.length;
  }
  return text.slice(0, length);
}

/** @param {string} text */
function dropDirectories(text) {
  return text.replace(/[\w$.@~+/\\\x80-\uffff-]+/g, (path) => path.replace(/^.*[/\\](?=[a-zA-Z_\x80-\uffff])/s, ''));
}

/**
 * @param {string} text
 * @param {string} open
 * @param {string} close
 */
function dropBrackets(text, open, close) {
  let kept = '';
  let from = 0;
  let depth = 0;
  for (let at = 1; at < text.length; at++) {
    if (depth) {
      if (text[at] === open) depth++;
      else if (text[at] === close && text[at - 1] !== '-' && !--depth) from = at + 1;
    } else if (text[at] === open && /[\w$\x80-\uffff)]/.test(text[at - 1]) && !text.endsWith('operator', at)) {
      kept += text.slice(from, at);
      from = at;
      depth = 1;
    }
  }
  return kept + text.slice(from);
}

/**
 * @param {string} text
 * @param {number} count
 */
function keepSegments(text, count) {
  const starts = [0];
  let depth = 0;
  let spaced = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (!depth && character === '.' && /[A-Z]/.test(text[at + 1])) spaced = false;
    if ('<([{'.includes(character)) depth++;
    else if (depth) depth -= +'>)]}'.includes(character);
    else if (character === ' ') spaced = true;
    else if (at && (spaced ? text.startsWith('::', at - 1) : '.:`#'.includes(character))) {
      const rest = text.slice(at + 1, at + 18);
      if (/^[a-zA-Z_$~(\x80-\uffff]/.test(rest) && !NOT_A_SEGMENT.test(rest)) starts.push(at + 1);
    }
  }
  return text.slice(starts.at(-count));
}

/** @type {((text: string) => string)[]} */
const SHORTENINGS = [
  dropDirectories,
  (text) => dropBrackets(text, '<', '>'),
  (text) => keepSegments(text, 2),
  (text) => dropBrackets(text, '(', ')'),
  (text) => keepSegments(text, 1),
];

/**
 * Each form that `fitLabel` may give a name, before it cuts off the end.
 * @param {string} name
 */
export function shortForms(name) {
  return SHORTENINGS.map((shorten) => (name = shorten(name)));
}

/**
 * The most telling form of a name that takes at most `columns` display columns.
 * @param {string} name
 * @param {number} columns
 */
export function fitLabel(name, columns) {
  for (const shorten of SHORTENINGS) {
    if (clip(name, columns) === name) return name;
    name = shorten(name);
  }
  if (clip(name, columns) === name) return name;
  return columns ? clip(name, columns - 1) + '…' : '';
}
