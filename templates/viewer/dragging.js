// What the mouse, a finger and the wheel do on the timeline.
import {fitInto, lengthOf} from './clock.js';
import {pointIn} from './dom.js';
import {NO_RANGES, setRange, stretch} from './ranges.js';

/**
 * @typedef {import('./clock.js').Range} Range
 * @typedef {import('./timeline.js').Timeline} Timeline
 *
 * What a drag would take hold of, and the range that it makes with the bar or cell under the pointer.
 * @typedef {{role: 'range' | 'baseline', cursor: string, rangeTo: (bin: Range) => Range}} Hold
 */

/** In pixels: how near an end counts as on it, and how far a press must move to be a drag. */
const GRIP_REACH = 5;
const LEAST_DRAG = 3;
/** The wheel's pixels for twice or half the time. */
const WHEEL_DOUBLING = 250;
const WHEEL_LINE = 30;

/**
 * @param {Range} anchor
 * @returns {Hold['rangeTo']}
 */
function spanningFrom(anchor) {
  return ({from, to}) => ({from: Math.min(anchor.from, from), to: Math.max(anchor.to, to)});
}

/**
 * On the bars, a range can be taken by an end or by its middle. Anywhere else a drag makes a new one.
 * @param {Timeline} timeline
 * @param {{x: number, y: number}} point
 * @param {boolean} isBaseline
 * @returns {Hold}
 */
function holdAt(timeline, point, isBaseline) {
  const pressed = timeline.binAt(point);
  const ranges = pressed.inHeat || isBaseline ? [] : timeline.ranges.reverse();
  for (const {role, from, to} of ranges) {
    const [toStart, toEnd] = [from, to].map((time) => Math.abs(timeline.xOf(time) - point.x));
    const fixed = toStart < toEnd ? to : from;
    if (Math.min(toStart, toEnd) > GRIP_REACH) continue;
    return {role, cursor: 'ew-resize', rangeTo: spanningFrom({from: fixed, to: fixed})};
  }
  const held = ranges.find(({from, to}) => from <= pressed.time && pressed.time < to);
  if (!held) return {role: isBaseline ? 'baseline' : 'range', cursor: 'crosshair', rangeTo: spanningFrom(pressed)};
  /** @param {Range} bin */
  const rangeTo = ({from}) =>
    fitInto({from: held.from + from - pressed.from, to: held.to + from - pressed.from}, timeline.chosen.span);
  return {role: held.role, cursor: 'grab', rangeTo};
}

/**
 * The graph follows the drag, which is one step for Undo. A click picks one bar, or else ends the ranges.
 * @param {Timeline} timeline
 * @param {PointerEvent} down
 */
function beginDrag(timeline, down) {
  const {app, canvas, chosen} = timeline;
  const origin = pointIn(canvas, down);
  const pressed = timeline.binAt(origin);
  const {role, cursor, rangeTo} = holdAt(timeline, origin, down.shiftKey && !!chosen.range);
  // On its way the range may hold nothing of the zoom, which should be there again when it does.
  const {zoom, select} = app.scene.state;
  let hasMoved = false;
  canvas.setPointerCapture(down.pointerId);
  timeline.hover(null);
  return {
    /** @param {PointerEvent} event */
    move(event) {
      const point = pointIn(canvas, event);
      hasMoved ||= Math.hypot(point.x - origin.x, point.y - origin.y) >= LEAST_DRAG;
      if (!hasMoved) return;
      const change = setRange(chosen, role, rangeTo(timeline.binAt(point, pressed.inHeat)));
      app.update({...change, zoom, select}, `drag ${down.timeStamp}`);
    },
    end() {
      if (hasMoved || cursor !== 'crosshair') return;
      const ends = role === 'range' && chosen.range && !pressed.inHeat;
      app.update(ends ? NO_RANGES : setRange(chosen, role, pressed));
    },
  };
}

/**
 * Turning the wheel zooms about the pointer, and turning it sideways or with Shift moves along.
 * @param {import('./app.js').App} app
 * @param {WheelEvent} event
 * @param {HTMLCanvasElement} canvas Its width stands for the range.
 * @param {'range' | 'window'} role
 */
export function turnWheel(app, event, canvas, role) {
  const {chosen} = app.scene;
  const range = role === 'range' ? chosen.shownRange : chosen.window;
  const pixel = lengthOf(range) / canvas.offsetWidth;
  const [across, down] = [event.deltaX, event.deltaY].map((delta) => delta * (event.deltaMode ? WHEEL_LINE : 1));
  const shift = Math.round((across || down) * pixel);
  const moved = isSideways(event)
    ? fitInto({from: range.from + shift, to: range.to + shift}, chosen.span)
    : stretch(chosen, range, 2 ** (down / WHEEL_DOUBLING), range.from + pointIn(canvas, event).x * pixel);
  event.preventDefault();
  app.update(setRange(chosen, role, moved), `wheel ${role}`);
}

/** @param {WheelEvent} event */
export function isSideways({shiftKey, deltaX, deltaY}) {
  return shiftKey || Math.abs(deltaX) > Math.abs(deltaY);
}

/** @param {Timeline} timeline */
export function listenToDragging(timeline) {
  const {app, canvas} = timeline;
  /** @type {ReturnType<typeof beginDrag> | null} */
  let drag = null;
  canvas.onpointerdown = (event) => {
    if (event.isPrimary && !event.button) drag = beginDrag(timeline, event);
  };
  canvas.onpointermove = (event) => {
    if (drag) return drag.move(event);
    const point = pointIn(canvas, event);
    canvas.style.cursor = holdAt(timeline, point, event.shiftKey).cursor;
    timeline.hover(timeline.binAt(point), event);
  };
  canvas.onpointerup = canvas.onpointercancel = ({type}) => {
    if (type === 'pointerup') drag?.end();
    drag = null;
  };
  canvas.onpointerleave = () => timeline.hover(null);
  canvas.addEventListener('wheel', (event) => {
    // In someone else's page, the wheel alone is for scrolling that.
    if (app.history.usesUrl || event.ctrlKey) turnWheel(app, event, canvas, 'window');
  }, {passive: false});
}
