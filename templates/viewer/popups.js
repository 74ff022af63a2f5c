// What floats over the graph: the tooltip, a frame's menu, the list of keys and short messages.
import {ALL_COMMANDS, FRAME_COMMANDS, SAVE_COMMANDS, ZOOM_COMMAND, isAvailable} from './commands.js';
import {frameFigures, frameName} from './details.js';
import {button, div, element, fill, pointIn, setPixels, span} from './dom.js';

const TOAST_MILLISECONDS = 3000;
/** A menu keeps this many pixels from a finger, so that lifting it chooses nothing. */
const FINGER_GAP = 20;
const MOVING_KEYS = [
  ['← ↑ → ↓', 'Walk the frames'],
  ['Enter', 'Zoom to the selected frame'],
  ['Esc', 'Reset the zoom, then the search, then the range'],
  ['PgUp PgDn', 'Scroll the graph'],
  ['Shift-click', 'Select without zooming'],
  ['/ Ctrl-F F3', 'Search names by text or pattern'],
];

export class Popups {
  #tooltip = div('popup tooltip');
  #toast = div('popup toast');
  #notice = div('popup notice');
  #backdrop = div('backdrop');
  elements = [this.#tooltip, this.#notice, this.#backdrop, this.#toast];
  #toastTimer = 0;
  /** Whether a press has begun since the popup opened. The end of the long press that opened it must do nothing. */
  #isPressed = false;

  /** @param {import('./app.js').App} app */
  constructor(app) {
    this.app = app;
    this.#toast.role = 'status';
    this.#notice.role = 'alert';
    for (const popup of this.elements) popup.hidden = true;
    this.#backdrop.onclick = this.#backdrop.oncontextmenu = (event) => {
      if (event.target !== this.#backdrop) return;
      event.preventDefault();
      if (this.#isPressed) this.close();
    };
    this.#backdrop.onpointerdown = () => (this.#isPressed = true);
  }

  get isOpen() {
    return !this.#backdrop.hidden;
  }

  /** Returns whether a menu or a dialog was open. */
  close() {
    if (!this.isOpen) return false;
    this.#backdrop.hidden = true;
    this.app.graph.element.focus();
    return true;
  }

  /**
   * @param {HTMLElement} popup
   * @param {'dialog' | 'menu'} role
   */
  open(popup, role) {
    this.app.hover(null);
    this.#isPressed = false;
    fill(this.#backdrop, [popup]).hidden = false;
    popup.role = role;
    popup.tabIndex = -1;
    popup.focus({preventScroll: true});
  }

  /**
   * Puts a popup beside the pointer, on whichever side has room.
   * @param {HTMLElement} popup
   * @param {{clientX: number, clientY: number}} point
   * @param {number} gap
   */
  #placeAt(popup, point, gap) {
    const {offsetWidth, offsetHeight} = this.app.element;
    const {x, y} = pointIn(this.app.element, point);
    const left = Math.min(x + gap, offsetWidth - popup.offsetWidth - 4);
    const top = y + gap + popup.offsetHeight > offsetHeight - 60 ? y - gap - popup.offsetHeight : y + gap;
    setPixels(popup, {left: Math.max(0, left), top: Math.max(0, top)});
  }

  /**
   * @param {import('./tree.js').TreeNode | null} node
   * @param {MouseEvent} [event]
   */
  showTooltip(node, event) {
    const {scene} = this.app;
    this.#tooltip.hidden = true;
    if (node && event) this.showTip([frameName(scene, node), ...frameFigures(scene, node)], event);
  }

  /**
   * @param {import('./dom.js').Child[]} lines
   * @param {MouseEvent} event
   */
  showTip(lines, event) {
    fill(this.#tooltip, lines).hidden = false;
    this.#placeAt(this.#tooltip, event, 14);
  }

  /** @param {import('./commands.js').Command[]} commands */
  #menuOf(commands) {
    const {app} = this;
    const items = commands.filter((command) => isAvailable(app, command)).map(({label, key, hint, run}) =>
      button(span('', label, element('kbd', '', key)), hint, () => this.close() && run(app)));
    for (const item of items) item.role = 'menuitem';
    return div('popup menu', ...items);
  }

  /** @param {MouseEvent & {pointerType?: string}} event */
  showFrameMenu(event) {
    const menu = this.#menuOf([ZOOM_COMMAND, ...FRAME_COMMANDS]);
    this.open(menu, 'menu');
    this.#placeAt(menu, event, event.pointerType === 'touch' ? FINGER_GAP : 2);
  }

  /**
   * @param {string} name That of a button in the toolbar.
   * @param {HTMLElement} menu
   */
  openUnder(name, menu) {
    const {left = 0, bottom = 0} = this.app.root.querySelector(`[name=${name}]`)?.getBoundingClientRect() ?? {};
    this.open(menu, 'menu');
    this.#placeAt(menu, {clientX: left, clientY: bottom}, 2);
  }

  showSaveMenu() {
    this.openUnder('save', this.#menuOf(SAVE_COMMANDS));
  }

  /**
   * @param {string} title
   * @param {HTMLElement} content
   */
  #showDialog(title, content) {
    const close = button('Close', 'Close (Esc)', () => this.close(), 'link');
    this.open(div('popup dialog', element('h1', '', title, close), content), 'dialog');
  }

  showHelp() {
    const keys = [...MOVING_KEYS, ...ALL_COMMANDS.map(({key, hint}) => [key, hint])];
    this.#showDialog('Keys', div('keys', ...keys.map(([key, hint]) => div('', element('kbd', '', key), hint))));
  }

  /** @param {string} message */
  say(message) {
    fill(this.#toast, [message]).hidden = false;
    clearTimeout(this.#toastTimer);
    this.#toastTimer = window.setTimeout(() => (this.#toast.hidden = true), TOAST_MILLISECONDS);
  }

  /**
   * A message that stays until it is closed.
   * @param {string} message Empty for none.
   */
  notify(message) {
    const close = button('Close', 'Close this message', () => this.notify(''), 'link');
    fill(this.#notice, message ? [span('', message), close] : []).hidden = !message;
  }

  /** @param {string} text */
  async copy(text) {
    try {
      await navigator.clipboard.writeText(text);
      this.say('Copied');
    } catch {
      // A sandbox, or plain HTTP.
      const field = element('textarea', '', text);
      this.#showDialog('Press Ctrl-C to copy', field);
      field.focus();
      field.select();
    }
  }
}
