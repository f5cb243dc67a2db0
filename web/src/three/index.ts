// The entry point `inkhull/three`.

export type { Method, StyleOptions, Width } from '../style.js';
export { Outlines } from './outlines.js';
export type { OutlineStyle } from './style.js';
