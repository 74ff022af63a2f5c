// What the user has chosen to see, and its form in a URL. Frames go by name, so a link outlives the file.

/**
 * @typedef {import('./tree.js').TreeNode} TreeNode
 *
 * @typedef {object} State
 * @property {string} event This and the next eight mean what the options of their names do.
 * @property {string} weight
 * @property {string} start
 * @property {string} end
 * @property {string} diffStart
 * @property {string} diffEnd
 * @property {string[]} where
 * @property {string} groupBy
 * @property {string} granularity
 * @property {boolean} own Whether libraries are hidden.
 * @property {string[]} window The start and the end of what the timeline is zoomed to.
 * @property {boolean} heat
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
 * @property {string} label The key whose values the panel lists; empty for the first.
 * @property {string[]} select The path of the selected frame, if that is not the zoomed one.
 * @property {string} theme `light` or `dark`; empty to go by the system.
 */

/**
 * The view that the static picture shows.
 * @param {import('./selection.js').Selection} chosen
 * @param {import('./profile.js').Settings} settings
 * @returns {State}
 */
export function initialState({profile: {head}, measure, shape}, settings) {
  return {
    event: measure.event,
    weight: measure.weight,
    start: '',
    end: '',
    diffStart: '',
    diffEnd: '',
    where: [],
    ...shape,
    window: [],
    heat: false,
    zoom: [],
    focus: '',
    within: [],
    search: '',
    searchAs: '',
    matchCase: false,
    reverse: head.view.reversed,
    icicle: settings.inverted,
    order: head.view.chart ? 'time' : settings.sort,
    fold: false,
    // With --negate, the picture's widths are those of the earlier profile.
    before: settings.negate && head.metrics[0].columns.length > 1,
    hide: [],
    keep: [],
    drop: [],
    panel: '',
    label: '',
    select: [],
    theme: '',
  };
}

/** @param {State[keyof State]} value */
function encodeValue(value) {
  // A lone surrogate, which a half-deleted emoji leaves, cannot be encoded.
  const items = [value].flat().map((item) => encodeURIComponent(String(item).replace(/\p{Cs}/gu, '')));
  return items.join('/').replace(/%3A|%3D|%2C|%40/g, decodeURIComponent);
}

/**
 * What differs from the defaults, such as `zoom=main/parse&search=alloc`.
 * @param {State} state
 * @param {State} defaults
 */
export function encodeState(state, defaults) {
  const keys = /** @type {(keyof State)[]} */ (Object.keys(defaults));
  const changed = keys.filter((key) => encodeValue(state[key]) !== encodeValue(defaults[key]));
  // A pattern may hold a slash, so each condition has a field of its own.
  /** @param {keyof State} key */
  const valuesOf = (key) => (key === 'where' && state.where.length ? state.where : [state[key]]);
  return changed.flatMap((key) => valuesOf(key).map((value) => `${key}=${encodeValue(value)}`)).join('&');
}

/**
 * Whether two states differ only in what is no step for Undo or Back.
 * @param {State} state
 * @param {State} other
 */
export function sameView(state, other) {
  const {panel, label, select, theme} = other;
  return !encodeState({...state, panel, label, select, theme}, other);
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
  for (const [key, value = ''] of text.split('&').map((field) => field.split(/=(.*)/s))) {
    if (!Object.hasOwn(defaults, key)) continue;
    try {
      if (key === 'where') state.where = [state.where, decodeURIComponent(value)].flat().filter(Boolean);
      else if (Array.isArray(state[key])) state[key] = value.split('/').filter(Boolean).map(decodeURIComponent);
      else state[key] = typeof state[key] === 'boolean' ? value !== 'false' : decodeURIComponent(value);
    } catch {
      // A link that was cut off in the middle of an escape.
    }
  }
  return /** @type {State} */ (state);
}

/**
 * The names from the root to a node.
 * @param {TreeNode} node
 */
export function namesTo({path, tree}) {
  return path.slice(1).map(({name}) => tree.shape.names[name]);
}

/**
 * The steps from the root to a node. In a chart a name may repeat, so the last step goes on with a line feed and
 * the call's first and last row of samples, which no filter changes.
 * @param {TreeNode} node
 */
export function stepsTo(node) {
  const steps = namesTo(node);
  if (steps.length && node.rowSpan) steps.push(`${steps.pop()}\n${node.rowSpan.join('-')}`);
  return steps;
}

/** @param {string} step */
export function nameOfStep(step) {
  return step.split('\n')[0];
}

/**
 * The rows of samples that steps name, if any.
 * @param {string[]} steps
 */
export function rowSpanOf(steps) {
  return /\n(\d+)-(\d+)$/.exec(steps.at(-1) ?? '')?.slice(1).map(Number);
}

/**
 * Follows steps for as far as they lead. `missing` is the name at which they gave out.
 * @param {TreeNode} node
 * @param {string[]} steps
 * @param {(name: string, node: TreeNode) => boolean} isGone Whether a filter took a step out.
 */
export function followSteps(node, steps, isGone) {
  const [first, last] = rowSpanOf(steps) ?? [0, Infinity];
  const {names} = node.tree.shape;
  /** @param {TreeNode} call */
  const isMeant = ({rowSpan}) => !rowSpan || (rowSpan[0] <= last && rowSpan[1] >= first);
  for (const name of steps.map(nameOfStep)) {
    if (isGone(name, node)) continue;
    const child = node.children.find((other) => names[other.name] === name && isMeant(other));
    if (!child?.weight) return {node, missing: name};
    node = child;
  }
  return {node, missing: ''};
}
