// Profiles and colours that many tests share.
export const LOCKS = ['app;a;lock 10', 'app;a;work 90', 'app;b;x 100', 'app;b;lock 800'];
export const CHANGED = ['app;cache;get 100 200', 'app;cache;put 100 200', 'app;legacy;scan 150 0', 'app;io 650 600'];
export const HIGHLIGHT = '#8b2fd6';

/** `name0;name1;…` */
export function deepStack(name, depth) {
  return Array.from({length: depth}, (frame, index) => name + index).join(';');
}
