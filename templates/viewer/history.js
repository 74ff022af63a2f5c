// Keeps the state in the URL, and remembers earlier states for Undo.
import {decodeState, encodeState, sameView} from './state.js';

/** @typedef {import('./state.js').State} State */

const UNDO_STEPS = 100;
/** Safari allows 100 writes to the history in 10 seconds, and a held arrow key would use them up. */
const PROMPT_WRITES = 50;
const WRITE_WINDOW_MILLISECONDS = 10000;
const LATE_WRITE_MILLISECONDS = 400;

export class ViewHistory {
  /** @type {State[]} Each entry of the browser's history has its own copy, so that Back takes Undo along. */
  earlier = [];
  #lastKind = '';
  #recentWrites = 0;
  #lateWrite = 0;

  /**
   * @param {State} defaults
   * @param {boolean} usesUrl False inside someone else's page.
   */
  constructor(defaults, usesUrl) {
    this.usesUrl = usesUrl;
    // flamegraph.pl's links carry a pattern in the query, and match its case.
    const search = usesUrl && /[?&]s=([^&]+)/.exec(location.search);
    this.defaults = search ? decodeState(`matchCase&searchAs=pattern&search=${search[1]}`, defaults) : defaults;
  }

  /**
   * The state that the URL asks for, after a load, Back, Forward or an edit.
   * @param {State} [current] What was shown until then.
   */
  follow(current) {
    if (!this.usesUrl) return this.defaults;
    const linked = decodeState(location.hash.slice(1), this.defaults);
    const remembered = history.state?.earlier;
    this.earlier = remembered ?? (current ? [...this.earlier, current] : []);
    this.#lastKind = '';
    clearTimeout(this.#lateWrite);
    if (!remembered) this.#write('replaceState', location.href);
    // Back is for the view: it should not turn the lights on again.
    return remembered && current ? {...linked, theme: current.theme} : linked;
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
    const isIncidental = sameView(state, previous);
    const continues = isIncidental || (kind && kind === this.#lastKind);
    if (!isIncidental) this.#lastKind = kind;
    if (!continues && kind !== 'undo') this.earlier = [...this.earlier, previous].slice(-UNDO_STEPS);
    // A frame shares its host's history, where Back should leave the page.
    if (this.usesUrl) this.#write(continues || window !== parent ? 'replaceState' : 'pushState', this.linkTo(state));
  }

  /**
   * @param {'pushState' | 'replaceState'} method
   * @param {string} url
   */
  #write(method, url) {
    const writeNow = () => {
      this.#recentWrites++;
      setTimeout(() => this.#recentWrites--, WRITE_WINDOW_MILLISECONDS);
      try {
        history[method]({earlier: this.earlier}, '', url);
      } catch {
        // A sandbox, or a URL that is too long. Undo still works.
      }
    };
    clearTimeout(this.#lateWrite);
    if (method === 'pushState' || this.#recentWrites < PROMPT_WRITES) writeNow();
    else this.#lateWrite = window.setTimeout(writeNow, LATE_WRITE_MILLISECONDS);
  }
}
