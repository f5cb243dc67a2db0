// The element's attributes, and the properties that mirror them. Their values are parsed in Rust.

import type { StyleOptions } from '../style.js';

/** A graphics interface. */
export type Backend = 'webgl' | 'webgpu';

/** Each is the attribute of the same name, dashed. One that is absent reads as `undefined` or `false`. */
export interface ViewerProperties extends StyleOptions {
  /** The model's URL, or its path in `files`. */
  src?: string;
  /** What the model is, for those who cannot see it. */
  alt?: string;
  /** `'lazy'` waits until the element is nearly on screen. */
  loading?: 'eager' | 'lazy';
  /** Overrides the choice of WebGPU where the browser has it, and WebGL2 elsewhere. */
  backend?: Backend;
  /** Default: `'toon'`. */
  shading?: 'toon' | 'smooth' | 'unlit';
  /** A CSS colour. Unlike a CSS background, it is in snapshots. Default: `'transparent'`. */
  background?: string;
  /** `iso`, `front`, `back`, `left`, `right`, `top`, `bottom` or `AZIMUTH,ELEVATION`. Default: `'35,25'`. */
  view?: string;
  /** Keeps parallel lines parallel. */
  ortho?: boolean;
  /** The model's up axis. Default: `'z'` for STL and 3MF, else `'y'`. */
  up?: 'y' | 'z';
  /** The space round the model. Default: `'5%'`. */
  padding?: string;
  /** `X,Y,Z`: puts the camera here, and fits nothing. */
  eye?: string;
  /** `X,Y,Z`: what the camera at `eye` looks at. Default: the model's middle. */
  target?: string;
  /** The vertical field of view, in degrees. Default: `30`. */
  fov?: number;
  /** Turns the model, unless the user prefers reduced motion. */
  autoRotate?: boolean;
  /** Degrees a second; less than 0 turns the other way. Default: `30`. */
  rotationSpeed?: number;
  /** Leaves the mouse, touch and keys to the page. */
  noControls?: boolean;
  /** Leaves the wheel to the page, which it then scrolls. A pinch still zooms. */
  noWheel?: boolean;
  /** The clip to show, by name or by index from 0. */
  clip?: string;
  /** The time in the clip, in seconds. Default: `0`. */
  time?: number;
  /** Plays the clip, or else the first, in a loop, unless the user prefers reduced motion. */
  autoplay?: boolean;
  /** Nodes to leave out, with commas between them. A name may be escaped with `encodeURIComponent`. */
  hide?: string;
  /** The only nodes to show, written as for `hide`. */
  only?: string;
  /** Styles for named parts, such as `Door { color: red; width: 6 }`. Each starts from the element's own. */
  parts?: string;
  /** Outlines the part under the pointer, and lets a click or Enter select one. */
  pickable?: boolean;
  /** Changes to the outline of the part under the pointer, such as `color: red; glow: 8`. */
  hoverStyle?: string;
  /** Changes to the outline of the selected part, written as for `hoverStyle`. */
  selectedStyle?: string;
}

const KINDS: Record<keyof ViewerProperties, 'text' | 'number' | 'flag'> = {
  preset: 'text',
  method: 'text',
  width: 'text',
  color: 'text',
  lines: 'text',
  innerWidth: 'text',
  creaseWidth: 'text',
  creaseAngle: 'number',
  rimThreshold: 'number',
  hiddenColor: 'text',
  glow: 'text',
  src: 'text',
  alt: 'text',
  loading: 'text',
  backend: 'text',
  shading: 'text',
  background: 'text',
  view: 'text',
  ortho: 'flag',
  up: 'text',
  padding: 'text',
  eye: 'text',
  target: 'text',
  fov: 'number',
  autoRotate: 'flag',
  rotationSpeed: 'number',
  noControls: 'flag',
  noWheel: 'flag',
  clip: 'text',
  time: 'number',
  autoplay: 'flag',
  hide: 'text',
  only: 'text',
  parts: 'text',
  pickable: 'flag',
  hoverStyle: 'text',
  selectedStyle: 'text',
};

const dashed = (name: string): string => name.replace(/[A-Z]/g, '-$&').toLowerCase();

// A server that renders pages has no elements.
class Mirror extends (globalThis.HTMLElement ?? Object) {
  static observedAttributes: string[] = Object.keys(KINDS).map(dashed);
}

for (const [name, kind] of Object.entries(KINDS)) {
  const attribute = dashed(name);
  Object.defineProperty(Mirror.prototype, name, {
    enumerable: true,
    configurable: true,
    get(this: HTMLElement): unknown {
      const text = this.getAttribute(attribute) ?? undefined;
      if (kind === 'flag') return text !== undefined;
      return kind === 'number' && text !== undefined ? Number(text) : text;
    },
    set(this: HTMLElement, value: unknown): void {
      // Frameworks pass a bare attribute on as an empty string.
      if (kind === 'flag') this.toggleAttribute(attribute, value === '' || Boolean(value));
      else if (value === undefined || value === null) this.removeAttribute(attribute);
      else this.setAttribute(attribute, String(value));
    },
  });
}

/** An element that has the viewer's attributes and their properties. */
export const ElementWithAttributes: { new (): HTMLElement & ViewerProperties; observedAttributes: string[] } = Mirror;
