/** A length: `3` or `'3px'` (CSS pixels), `'0.5%'` (of the picture's height) or `'0.4u'` (world units). */
export type Width = number | `${number}` | `${number}${'px' | '%' | 'u'}`;

/** A technique for drawing outlines. */
export type Method = 'auto' | 'contour' | 'flood' | 'hull' | 'halo' | 'rim' | 'none';

/** How an object is outlined. These are types only: the Rust core knows the fields, and parses their values. */
export interface StyleOptions {
  /** A start for the other options. Default: `'toon'`. */
  preset?: 'toon' | 'cad' | 'selection';
  /** The technique. Default: `'auto'`. */
  method?: Method;
  /** How far the line reaches outward from the silhouette. Default: `3`. */
  width?: Width;
  /** A CSS colour, with alpha. Default: `'black'`. */
  color?: string;
  /** Any of `outer`, `inner` and `crease`, with commas between them. Default: `'outer,inner'`. */
  lines?: string;
  /** The width of inner lines. Default: the same as `width`. */
  innerWidth?: Width;
  /** The width of creases, centred on their edges. Default: the same as `width`. */
  creaseWidth?: Width;
  /** An edge is a crease where its faces' normals differ by more degrees than this. Default: `40`. */
  creaseAngle?: number;
  /** `rim` inks the surface where view · normal is below this, from 0 to 1. Default: `0.3`. */
  rimThreshold?: number;
  /** The colour of the outline where something else covers it. Default: not drawn. */
  hiddenColor?: string;
  /** A width beyond `width`, over which the outer line fades out. Default: `0`. */
  glow?: Width;
}
