// Recordings with times, threads and two metrics, as the lines that `perf script` prints.
import {join} from 'node:path';
import {REPOSITORY, seededRandom} from './flamec.js';

export const SHOP_JFR = join(REPOSITORY, 'samples/jfr/shop.jfr');

const BOOT_SECONDS = 5000;
const MODULES = {memcpy: '/usr/lib/libc.so.6', malloc: '/usr/lib/libc.so.6', inflate: '/usr/lib/libz.so.1'};

/** One sample. `ms` counts from the recording's start, and `stack` has callers first. */
export function sample(ms, thread, tid, stack, {event = 'cpu-clock', period = 10000000} = {}) {
  const frames = stack.split(';').map((name) => `\t1000 ${name}+0x10 (${MODULES[name] ?? '/home/me/shop'})`);
  const time = (BOOT_SECONDS + ms / 1000).toFixed(6);
  return [`${thread} 100/${tid} ${time}: ${period} ${event}:`, ...frames.reverse(), ''].join('\n');
}

/** A sample every 10 ms. */
export function run(from, to, ...rest) {
  return Array.from({length: (to - from) / 10}, (unused, index) => sample(from + 10 * index, ...rest));
}

/** Ten seconds. Two workers serve throughout, and from 4 s to 6 s one of them compresses instead. */
export const SLOW_PHASE = [
  ...run(0, 10000, 'worker-1', 101, 'main;serve;parse'),
  ...run(0, 4000, 'worker-2', 102, 'main;serve;reply;memcpy'),
  ...run(4000, 6000, 'worker-2', 102, 'main;serve;compress;inflate'),
  ...run(6000, 10000, 'worker-2', 102, 'main;serve;reply;memcpy'),
  ...run(4000, 6000, 'flusher', 103, 'main;flush'),
  ...run(1000, 1500, 'worker-1', 101, 'main;serve;malloc', {event: 'page-faults', period: 3}),
];

/** Twenty seconds of few names in many orders, in threads of which two share a name. */
export function randomRecording(seed, count) {
  const random = seededRandom(seed);
  const threads = ['worker-1', 'worker-2', 'worker-2', 'io(a|b)', 'main'];
  const names = ['a', 'b', 'c', 'memcpy', 'malloc', 'inflate'];
  return Array.from({length: count}, (unused, index) => {
    const thread = random(threads.length);
    const stack = Array.from({length: 1 + random(4)}, () => names[random(names.length)]).join(';');
    const event = random(8) ? 'cycles' : 'page-faults';
    return sample((index * 20000) / count, threads[thread], 101 + thread, stack, {event, period: 1 + random(9)});
  });
}
