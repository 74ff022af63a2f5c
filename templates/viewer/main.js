// Starts the viewer in the SVG that holds this script. The modules, from the data outward:
//
//   sections, profile, metric  the embedded profile, as flat arrays
//   labels, clock, measures  its threads, its times, and the ways to weigh it
//   frames, stacks, rows     trees and samples, and the loops over them
//   skeleton, selection      what is selected, summed into frames
//   unroll, calls, chart     flame charts, without a clock and with one
//   activity, ranges, picks  what the timeline and the list of threads show
//   reshape, walks, tree     the live filters, and the trees that are shown
//   functions                weights by function
//   query, search            the names that a search means, and the nodes that have them
//   layout, label, color     boxes, their text and their fills
//   format                   numbers as text
//   state, scene             what the user chose, and the trees and figures that follow from it
//   captions, folded         the view in words, and as folded stacks
//
// Those need no DOM. These do:
//
//   dom, mount, history      elements; the viewer's place in the page; the URL and Undo
//   paint, graph             the canvas
//   strip, timeline, dragging  the timeline
//   menus, threads, sparkline  the lists of metrics and of threads
//   pointer, commands, keys  input
//   matches                  stepping through a search
//   snapshot, save           the view as a picture, for files and paper
//   toolbar, details, panel  the controls around the graph
//   outline                  the rows of the panel's call tree
//   popups                   and those over it
//   app                      ties them together
import {App} from './app.js';
import {Mount} from './mount.js';
import {decodeProfile} from './profile.js';
import {Scene} from './scene.js';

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
    await new App(new Mount(svg, settings), scene).started;
    svg.dataset.viewer = 'ready';
  } catch (error) {
    picture.style.display = '';
    svg.dataset.viewer = 'failed';
    console.error('flamec: the viewer could not start.', error);
  }
}

start(/** @type {SVGSVGElement} */ (document.currentScript?.parentNode));
