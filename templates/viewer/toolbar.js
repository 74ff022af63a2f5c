// The headings, the search box, the view's buttons and the list of filters in force.
import {captionsOf, legendOf, titleOf} from './captions.js';
import {BAR_COLORS, parseColor} from './color.js';
import {COMMANDS, isAvailable} from './commands.js';
import {button, div, element, fill, span, swatch} from './dom.js';
import {formatShare} from './format.js';
import {fitLabel} from './label.js';
import {describeCondition} from './labels.js';
import {placeAmongHits} from './matches.js';
import {shownName} from './names.js';
import {sideOf} from './scene.js';

/**
 * @typedef {import('./app.js').App} App
 * @typedef {import('./commands.js').Command} Command
 */

const CHIP_COLUMNS = 28;
const FILTER_LABELS = /** @type {const} */ ([['keep', 'Only through'], ['drop', 'Dropped'], ['hide', 'Hidden']]);

/**
 * @param {App} app
 * @param {Command} command
 */
export function commandButton(app, command) {
  return button(command.label, `${command.hint} (${command.key})`, () => command.run(app));
}

/**
 * @param {import('./scene.js').Scene} scene
 * @param {import('./query.js').Found} found
 */
function describeHits(scene, {hits, problem}) {
  if (problem) return [span('none', problem)];
  const {frames, zooms} = scene;
  const weights = frames.total.map((total, column) => scene.hitWeigher(hits)(0, column));
  if (!weights.some(Boolean)) return [span('none', 'No matches')];
  const ofAll = weights.map((weight, column) => formatShare(weight, scene.whole(column))).reverse().join(' → ');
  const ofZooms = zooms.filter((zoom) => zoom.name).map((zoom) => {
    const share = formatShare(scene.matcher(zoom.tree, hits)(zoom), zoom.weight);
    return span('', element('b', '', share), ` of ${zoom.parent ? 'the zoom' : sideOf(zoom.tree)}`);
  });
  const weight = scene.format.withUnit(weights[scene.column]);
  return [...ofZooms, span('', element('b', '', ofAll), ' of all'), span('', weight)];
}

export class Toolbar {
  input = element('input', '');
  matches = div('matches');
  place = span('place');
  chips = div('chips');
  title = element('h1', '');
  #notes = div('notes');
  /** @type {[HTMLButtonElement, Command][]} */
  #buttons = [];

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    const {subtitle} = app.scene.settings;
    this.input.placeholder = 'Search (/)';
    Object.assign(this.input, {ariaLabel: 'Search', spellcheck: false, autocapitalize: 'off'});
    this.input.oninput = () => {
      const search = this.input.value;
      app.update({search, searchAs: search && app.scene.state.searchAs}, 'search');
    };
    this.matches.role = 'status';
    const search = this.group('search', 'searchAs', 'matchCase', 'previous', 'next');
    this.searchAs = /** @type {HTMLElement} */ (search.firstChild);
    search.prepend(this.input, this.place);
    this.heading = div('heading', this.title, span('subtitle', subtitle));
    const order = this.group('group', 'byTime', 'byWidth', 'byName');
    this.element = element('header', '',
      div('bar', this.heading, search, this.group('group', 'functions', 'callTree', 'labels'),
        this.group('plain', 'theme', 'help'), this.#moreButton()),
      div('bar', this.group('group metric', 'metric'), this.group('group', 'reverse', 'icicle', 'fold', 'before'),
        order, this.group('group', 'own', 'granularity'), this.chips, this.matches,
        this.group('plain', 'undo', 'reset', 'link', 'save')),
      this.#notes);
  }

  /**
   * @param {string} className
   * @param {(keyof typeof COMMANDS)[]} ids
   */
  group(className, ...ids) {
    return div(className, ...ids.map((id) => {
      const made = commandButton(this.app, COMMANDS[id]);
      made.name = id;
      if (made.textContent.length < 3) made.ariaLabel = COMMANDS[id].hint;
      this.#buttons.push([made, COMMANDS[id]]);
      return made;
    }));
  }

  /** A phone has no room for all the buttons, and shows most of them only on request. */
  #moreButton() {
    const made = button('More', 'Show or hide the other buttons', () => {
      made.ariaExpanded = String(this.element.classList.toggle('expanded'));
    });
    return Object.assign(made, {name: 'more', ariaExpanded: 'false'});
  }

  focusSearch() {
    this.input.focus();
    this.input.select();
  }

  render() {
    const {app} = this;
    const {state, found, within} = app.scene;
    for (const [made, command] of this.#buttons) {
      made.disabled = !isAvailable(app, command);
      if (command.labelNow) made.textContent = command.labelNow(app);
      if (command.pressed) made.ariaPressed = String(command.pressed(app));
    }
    if (this.input.value !== state.search) this.input.value = state.search;
    this.searchAs.textContent = `as ${found?.takenAs}`;
    this.#renderHeadings();
    this.renderMatches();
    const isZoomed = state.zoom.length > 0 && !app.scene.chart;
    fill(this.chips, [
      ...state.where.map((condition) => this.#conditionChip(condition)),
      !!state.focus && this.chip('Callers & callees of', state.focus, {focus: '', zoom: state.within}),
      !!within && this.chip('Only under', app.scene.profile.names[within.name], {within: []}),
      ...FILTER_LABELS.flatMap(([list, label]) =>
        state[list].map((name) => this.chip(label, name, {[list]: state[list].filter((other) => other !== name)}))),
      isZoomed && button('Reset zoom', 'Reset zoom (Esc)', () => app.update({zoom: []}), 'chip'),
    ]);
  }

  #renderHeadings() {
    const {scene} = this.app;
    const {subtitle} = scene.settings;
    this.title.textContent = titleOf(scene);
    this.heading.title = `${this.title.textContent}\n${subtitle}`;
    const keys = legendOf(scene).map(([label, color]) =>
      span(BAR_COLORS.includes(parseColor(color)) ? 'change-bar' : '', swatch(color), label));
    fill(this.#notes, [...keys, ...captionsOf(scene).map((text) => span('', text))]);
  }

  renderMatches() {
    const {scene, selected, isStepping} = this.app;
    const {found} = scene;
    scene.cached('matches', [found?.hits, found?.problem, scene.zooms[0]], () =>
      fill(this.matches, found ? describeHits(scene, found) : []));
    this.place.textContent = found && selected && isStepping ? placeAmongHits(scene, found.hits, selected) : '';
  }

  /** @param {string} condition */
  #conditionChip(condition) {
    const where = this.app.scene.state.where.filter((other) => other !== condition);
    const [label, values] = describeCondition(condition);
    const text = span('', `${label} `, element('b', '', values));
    return button(text, `Remove: ${condition}`, () => this.app.update({where}), 'chip');
  }

  /**
   * @param {string} label
   * @param {string} name
   * @param {Partial<import('./state.js').State>} removal
   */
  chip(label, name, removal) {
    const text = span('', `${label} `, element('b', '', fitLabel(shownName(name), CHIP_COLUMNS)));
    return button(text, `Remove: ${label} ${name}`, () => this.app.update(removal), 'chip');
  }
}
