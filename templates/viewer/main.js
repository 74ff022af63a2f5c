// Starts the viewer in the SVG that holds this script. The modules, from the data outward:
//
//   sections, profile        the embedded profile
//   names                    the function, the file and the module in a name
//   metric, measures         a metric's tree and rows, and the ways to weigh them
//   labels, clock            threads and times
//   frames, stacks, rows     the loops over trees and rows
//   skeleton, selection      what is selected, summed into frames
//   unroll, calls, chart     flame charts, without a clock and with one
//   activity, ranges, picks  what the timeline and the list of threads show
//   reshape, walks, tree     the live filters, and the trees that are shown
//   functions                weights by function
//   query, search            the names that a search means, and the nodes that have them
//   layout, label, color     boxes, their text and their fills
//   format                   numbers as text
//   memo                     remembers results
//   state, scene             what the user chose, and the trees and figures that follow from it
//   captions, folded         the view in words, and as folded stacks
//
// Those need no DOM. These do:
//
//   dom, mount, history      elements; the viewer's place in the page; the URL and Undo
//   paint, graph             the canvas
//   strip, timeline          the timeline
//   dragging                 and its ranges under the pointer
//   menus, threads           the lists of metrics and of threads
//   sparkline                and their small timelines
//   pointer, commands, keys  input
//   matches                  stepping through a search
//   snapshot, save           the view as a picture, for files and paper
//   toolbar, details, panel  the controls around the graph
//   outline                  the rows of the panel's call tree
//   popups                   and those over it
//   app                      ties them together
//
// early.js is no part of this script.
import {App} from './app.js';
import {Mount} from './mount.js';
import {decodeProfile} from './profile.js';
import {Scene} from './scene.js';
import {decodeState} from './state.js';

/**
 * @param {SVGSVGElement} svg
 * @param {string} section
 */
function sectionText(svg, section) {
  const parts = svg.querySelectorAll(`metadata[data-section="${section}"]`);
  return [...parts].map((part) => part.textContent).join('');
}

/** @param {SVGSVGElement} svg */
async function start(svg) {
  const picture = /** @type {SVGElement} */ (svg.querySelector('.flamec-picture'));
  // Laying out a picture that is about to go would only hold the viewer up.
  picture.style.display = 'none';
  try {
    const settings = JSON.parse(svg.getAttribute('data-settings') ?? '');
    const scene = new Scene(await decodeProfile((section) => sectionText(svg, section)), settings);
    // What else is on an HTML page is not known until it has been parsed.
    if (document.body && document.readyState === 'loading') {
      await new Promise((parsed) => document.addEventListener('readystatechange', parsed));
    }
    await scene.chosen.loading(decodeState(location.hash.slice(1), scene.initial));
    new App(new Mount(svg, settings), scene);
    svg.dataset.viewer = 'ready';
  } catch (error) {
    picture.style.display = '';
    svg.dataset.viewer = 'failed';
    console.error('flamec: the viewer could not start.', error);
  }
}

start(/** @type {SVGSVGElement} */ (document.currentScript?.parentNode));
