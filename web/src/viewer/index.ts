// Importing this defines <inkhull-viewer>.

import { InkhullViewer } from './element.js';

export type { Method, StyleOptions, Width } from '../style.js';
export type { Backend, ViewerProperties } from './attributes.js';
export type { Camera, Orbit, PickedPart, SnapshotOptions, ViewerEventMap } from './types.js';
export { InkhullViewer };

declare global {
  interface HTMLElementTagNameMap {
    'inkhull-viewer': InkhullViewer;
  }
}

// A server that renders pages has no registry, and a page may load two copies of this.
if (globalThis.customElements && !customElements.get('inkhull-viewer')) {
  customElements.define('inkhull-viewer', InkhullViewer);
}
