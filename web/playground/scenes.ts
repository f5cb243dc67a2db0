// The samples, which `cargo xtask web` makes, and how each is first shown.

export interface Scene {
  label: string;
  about: string;
  alt: string;
  src: string;
  /** The user's own files, among which `src` is. */
  files?: ReadonlyMap<string, Blob>;
  attributes: Record<string, string>;
  isCompared?: boolean;
}

export const SAMPLES = {
  tugboat: {
    label: 'Tugboat',
    about:
      'Drag to turn, scroll or pinch to zoom, click a part to select it. Open or drop a model of your own: it stays on your device.',
    alt: 'A toy tugboat',
    src: 'samples/tugboat.glb',
    attributes: { 'auto-rotate': '' },
  },
  article: {
    label: 'Article demo',
    about: 'The WebGL article where this began: a grey model in a green shell, 0.4 units out, in either draw order.',
    alt: 'A grey watering can with a green outline',
    src: 'samples/watering-can.glb',
    attributes: {
      method: 'halo',
      width: '0.4u',
      color: '#00ff00',
      shading: 'smooth',
      background: 'black',
      view: 'front',
      padding: '12%',
      fov: '36.87',
      'auto-rotate': '',
    },
  },
  overlap: {
    label: 'Overlapping',
    about:
      'Where objects overlap, hull and contour keep them apart, and halo and flood draw only round the whole group.',
    alt: 'A ball, a ring, a cone and a block that overlap',
    src: 'samples/still-life.glb',
    attributes: { width: '4px', view: '15,18' },
    isCompared: true,
  },
} satisfies Record<string, Scene>;

/** The article's two ways to get the object in front of its shell. */
export const DRAW_ORDERS: Record<string, string> = { halo: 'Shell first', hull: 'Back faces only' };

/** The methods that are shown side by side. */
export const COMPARED: string[] = ['contour', 'flood', 'hull', 'halo', 'rim', 'none'];

/** The pages of web/examples/ to link. */
export const EXAMPLES: Record<string, string> = { 'three.js examples': 'examples/index.html' };
