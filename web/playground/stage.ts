// The viewers: one, or one for each method with their cameras and clocks kept together.

import type { InkhullViewer } from '../src/viewer/index.js';
import { make } from './dom.js';
import { type Attributes, METHODS } from './fields.js';
import type { Scene } from './scenes.js';

export class Stage {
  /** The viewer that is always there. */
  readonly first: InkhullViewer;
  readonly #grid: HTMLElement;
  readonly #onMove: () => void;
  readonly #onSelect: () => void;
  readonly #cells: { viewer: InkhullViewer; caption: HTMLElement }[] = [];

  constructor(grid: HTMLElement, onMove: () => void, onSelect: () => void) {
    this.#grid = grid;
    this.#onMove = onMove;
    this.#onSelect = onSelect;
    this.first = this.#addCell();
    this.first.addEventListener('frame', () => this.#follow(this.first));
  }

  /** Shows a scene once for each of `methods`; or once, as its attributes say, if there are none. */
  show(scene: Scene, attributes: Attributes, methods: string[]): void {
    while (this.#cells.length < methods.length) this.#addCell();
    for (const { viewer } of this.#cells.splice(methods.length || 1)) viewer.parentElement?.remove();
    for (const [index, { viewer, caption }] of this.#cells.entries()) {
      const method = methods[index];
      const wanted = new Map(attributes).set('src', scene.src).set('alt', scene.alt).set('pickable', '');
      if (method) wanted.set('method', method).set('alt', `${scene.alt}, by the method ${method}`);
      for (const name of viewer.getAttributeNames()) if (!wanted.has(name)) viewer.removeAttribute(name);
      for (const [name, value] of wanted) if (viewer.getAttribute(name) !== value) viewer.setAttribute(name, value);
      viewer.files = scene.files;
      caption.replaceChildren(...(method ? [make('b', {}, method), make('span', {}, METHODS[method] ?? '')] : []));
    }
  }

  /** Runs an action on every viewer. */
  each(action: (viewer: InkhullViewer) => void): void {
    for (const { viewer } of this.#cells) action(viewer);
  }

  #addCell(): InkhullViewer {
    const [viewer, caption] = [make('inkhull-viewer'), make('figcaption')];
    viewer.addEventListener('load', () => this.#follow(this.first));
    viewer.addEventListener('camera-change', () => {
      this.#follow(viewer);
      this.#onMove();
    });
    viewer.addEventListener('part-select', ({ detail }) => {
      this.each((other) => {
        if (other !== viewer) other.selectedPart = detail?.name;
      });
      this.#onSelect();
    });
    // The page lists them.
    viewer.addEventListener('warning', (event) => event.preventDefault());
    this.#cells.push({ viewer, caption });
    this.#grid.append(make('figure', {}, viewer, caption));
    return viewer;
  }

  #follow(leader: InkhullViewer): void {
    this.each((viewer) => {
      if (viewer !== leader) Object.assign(viewer, { orbit: leader.orbit, currentTime: leader.currentTime });
    });
  }
}
