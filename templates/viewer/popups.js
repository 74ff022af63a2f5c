// What floats over the graph: the tooltip, a frame's menu, the list of keys and short messages.
import {ALL_COMMANDS, FRAME_COMMANDS, isAvailable} from './commands.js';
import {frameFigures, frameName} from './details.js';
import {button, div, element, fill, setPixels, span} from './dom.js';

const TOAST_MILLISECONDS = 3000;
const MOVING_KEYS = [
  ['← ↑ → ↓', 'Walk the frames'],
  ['Enter', 'Zoom to the selected frame'],
  ['Esc', 'Reset the zoom, then the search'],
  ['Shift-click', 'Select without zooming'],
  ['/ Ctrl-F F3', 'Search names by regular expression'],
];

export class Popups {
  tooltip = div('popup tooltip');
  toast = div('popup toast');
  backdrop = div('backdrop');
  elements = [this.tooltip, this.backdrop, this.toast];
  toastTimer = 0;

  /** @param {import('./app.js').App} app */
  constructor(app) {
    this.app = app;
    this.toast.role = 'status';
    for (const popup of this.elements) popup.hidden = true;
    this.backdrop.onclick = this.backdrop.oncontextmenu = (event) => {
      if (event.target !== this.backdrop) return;
      event.preventDefault();
      this.close();
    };
  }

  get isOpen() {
    return !this.backdrop.hidden;
  }

  /** Returns whether a menu or a dialog was open. */
  close() {
    if (!this.isOpen) return false;
    this.backdrop.hidden = true;
    this.app.graph.element.focus();
    return true;
  }

  /** @param {HTMLElement} popup */
  open(popup) {
    this.app.hover(null);
    fill(this.backdrop, [popup]).hidden = false;
    popup.role = 'dialog';
    popup.tabIndex = -1;
    popup.focus({preventScroll: true});
  }

  /**
   * Puts a popup beside the pointer, on whichever side has room.
   * @param {HTMLElement} popup
   * @param {MouseEvent} event
   * @param {number} gap
   */
  placeAt(popup, {clientX, clientY}, gap) {
    const area = this.app.element.getBoundingClientRect();
    const y = clientY - area.top;
    const left = Math.min(clientX - area.left + gap, area.width - popup.offsetWidth - 4);
    const top = y + gap + popup.offsetHeight > area.height - 60 ? y - gap - popup.offsetHeight : y + gap;
    setPixels(popup, {left: Math.max(0, left), top: Math.max(0, top)});
  }

  /**
   * @param {import('./tree.js').TreeNode | null} node
   * @param {MouseEvent} [event]
   */
  showTooltip(node, event) {
    const {scene} = this.app;
    this.tooltip.hidden = !node;
    if (!node || !event) return;
    fill(this.tooltip, [frameName(scene, node), ...frameFigures(scene, node)]);
    this.placeAt(this.tooltip, event, 14);
  }

  /** @param {MouseEvent} event */
  showMenu(event) {
    const {app} = this;
    const zoom = {label: 'Zoom', key: 'Enter', hint: '', run: () => app.selected && app.zoomTo(app.selected)};
    const commands = [zoom, ...FRAME_COMMANDS.filter((command) => isAvailable(app, command))];
    const menu = div('popup menu', ...commands.map(({label, key, hint, run}) =>
      button(span('', label, element('kbd', '', key)), hint, () => this.close() && run(app))));
    this.open(menu);
    this.placeAt(menu, event, 2);
  }

  /**
   * @param {string} title
   * @param {HTMLElement} content
   */
  showDialog(title, content) {
    const close = button('Close', 'Close (Esc)', () => this.close(), 'link');
    this.open(div('popup dialog', element('h1', '', title, close), content));
  }

  showHelp() {
    const keys = [...MOVING_KEYS, ...ALL_COMMANDS.map(({key, hint}) => [key, hint])];
    this.showDialog('Keys', div('keys', ...keys.map(([key, hint]) => div('', element('kbd', '', key), hint))));
  }

  /** @param {string} message */
  say(message) {
    fill(this.toast, [message]).hidden = false;
    clearTimeout(this.toastTimer);
    this.toastTimer = window.setTimeout(() => (this.toast.hidden = true), TOAST_MILLISECONDS);
  }

  /** @param {string} text */
  async copy(text) {
    try {
      await navigator.clipboard.writeText(text);
      this.say('Copied');
    } catch {
      // A sandbox, or plain HTTP.
      const field = element('textarea', '', text);
      this.showDialog('Press Ctrl-C to copy', field);
      field.focus();
      field.select();
    }
  }
}
