// What the user has chosen to see, and its form in a URL. Frames go by name, so a link outlives the file.

/**
 * @typedef {import('./tree.js').TreeNode} TreeNode
 *
 * @typedef {object} State
 * @property {string[]} zoom The call path. With a focus, it begins with `callers` or `callees`.
 * @property {string} focus The function whose callers and callees are shown.
 * @property {string[]} within The zoom from which the focus was entered. Only the stacks through it are merged.
 * @property {string} search
 * @property {string} searchAs `text` or `pattern`; empty to go by the query.
 * @property {boolean} matchCase
 * @property {boolean} reverse
 * @property {boolean} icicle
 * @property {string} order
 * @property {boolean} fold
 * @property {boolean} before
 * @property {string[]} hide
 * @property {string[]} keep
 * @property {string[]} drop
 * @property {string} panel
 * @property {string[]} select The path of the selected frame, if that is not the zoomed one.
 * @property {string} theme `light` or `dark`; empty to go by the system.
 */

/**
 * The view that the static picture shows.
 * @param {import('./profile.js').Head} head
 * @param {import('./profile.js').Settings} settings
 * @returns {State}
 */
export function initialState(head, settings) {
  return {
    zoom: [],
    focus: '',
    within: [],
    search: '',
    searchAs: '',
    matchCase: false,
    reverse: head.reversed,
    icicle: settings.inverted,
    order: head.chart ? 'time' : settings.sort,
    fold: false,
    // With --negate, the picture's widths are those of the earlier profile.
    before: settings.negate,
    hide: [],
    keep: [],
    drop: [],
    panel: '',
    select: [],
    theme: '',
  };
}

/** @param {State[keyof State]} value */
function encodeValue(value) {
  // A lone surrogate, which a half-deleted emoji leaves, cannot be encoded.
  const items = [value].flat().map((item) => encodeURIComponent(String(item).replace(/\p{Cs}/gu, '')));
  return items.join('/').replaceAll('%3A', ':');
}

/**
 * What differs from the defaults, such as `zoom=main/parse&search=alloc`.
 * @param {State} state
 * @param {State} defaults
 */
export function encodeState(state, defaults) {
  const keys = /** @type {(keyof State)[]} */ (Object.keys(defaults));
  const changed = keys.filter((key) => encodeValue(state[key]) !== encodeValue(defaults[key]));
  return changed.map((key) => `${key}=${encodeValue(state[key])}`).join('&');
}

/**
 * Whether two states differ only in what is no step for Undo or Back.
 * @param {State} state
 * @param {State} other
 */
export function sameView(state, other) {
  return !encodeState({...state, panel: other.panel, select: other.select, theme: other.theme}, other);
}

/**
 * Passes over whatever it does not understand.
 * @param {string} text
 * @param {State} defaults
 * @returns {State}
 */
export function decodeState(text, defaults) {
  /** @type {Record<string, unknown>} */
  const state = {...defaults};
  for (const [key, value = ''] of text.split('&').map((field) => field.split('='))) {
    if (!Object.hasOwn(defaults, key)) continue;
    try {
      if (Array.isArray(state[key])) state[key] = value.split('/').filter(Boolean).map(decodeURIComponent);
      else state[key] = typeof state[key] === 'boolean' ? value !== 'false' : decodeURIComponent(value);
    } catch {
      // A link that was cut off in the middle of an escape.
    }
  }
  return /** @type {State} */ (state);
}

/**
 * @param {TreeNode} parent
 * @param {string} name
 */
function childrenNamed(parent, name) {
  return parent.children.filter((child) => parent.tree.shape.names[child.name] === name);
}

/**
 * The steps from the root to a node. In a chart a name may repeat; then a line feed and its ordinal follow.
 * @param {TreeNode} node
 */
export function stepsTo({path, tree}) {
  return path.slice(1).map((node, index) => {
    const name = tree.shape.names[node.name];
    const ordinal = childrenNamed(path[index], name).indexOf(node);
    return ordinal ? `${name}\n${ordinal}` : name;
  });
}

/**
 * Follows steps for as far as they lead. `missing` is the name at which they gave out.
 * @param {TreeNode} node
 * @param {string[]} steps
 * @param {(name: string, node: TreeNode) => boolean} isGone Whether a filter took a step out.
 */
export function followSteps(node, steps, isGone) {
  for (const step of steps) {
    const [name, ordinal] = step.split('\n');
    if (isGone(name, node)) continue;
    const named = childrenNamed(node, name);
    const child = named[+ordinal] ?? named[0];
    if (!child?.weight) return {node, missing: name};
    node = child;
  }
  return {node, missing: ''};
}
