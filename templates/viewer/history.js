// Keeps the state in the URL, and remembers earlier states for Undo.
import {decodeState, encodeState} from './state.js';

/** @typedef {import('./state.js').State} State */

export class ViewHistory {
  /** @type {State[]} */
  earlier = [];
  lastKind = '';

  /**
   * @param {State} defaults
   * @param {boolean} usesUrl False inside someone else's page.
   */
  constructor(defaults, usesUrl) {
    this.usesUrl = usesUrl;
    // flamegraph.pl's links carry a search in the query, and match its case.
    const search = usesUrl && /[?&]s=([^&]+)/.exec(location.search);
    this.defaults = search ? decodeState(`matchCase&search=${search[1]}`, defaults) : defaults;
  }

  get linkedState() {
    return decodeState(this.usesUrl ? location.hash.slice(1) : '', this.defaults);
  }

  /** @param {State} state */
  linkTo(state) {
    const hash = encodeState(state, this.defaults);
    return location.href.split('#')[0] + (hash && '#' + hash);
  }

  /**
   * @param {State} previous
   * @param {State} state
   * @param {string} kind Changes of one kind in a row, such as the letters of a search, make one step.
   */
  record(previous, state, kind) {
    if (!encodeState(state, previous)) return;
    const onlyPanel = !encodeState({...state, panel: previous.panel}, previous);
    const continues = onlyPanel || (kind && kind === this.lastKind);
    if (!onlyPanel) this.lastKind = kind;
    if (!continues && kind !== 'undo') this.earlier.push(previous);
    try {
      if (this.usesUrl) history[continues ? 'replaceState' : 'pushState'](null, '', this.linkTo(state));
    } catch {
      // A sandbox, or a URL that is too long. Undo still works.
    }
  }
}
