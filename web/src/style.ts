/** A length: `3` or `'3px'` (CSS pixels), `'0.5%'` (of the picture's height) or `'0.4u'` (world units). */
export type Width = number | `${number}` | `${number}${'px' | '%' | 'u'}`;

/** A technique for drawing outlines. */
export type Method = 'auto' | 'contour' | 'hull' | 'halo' | 'rim' | 'none';

/** How an object is outlined. These are types only: the Rust core knows the fields, and parses their values. */
export interface StyleOptions {
  /** The technique. Default: `'auto'`. */
  method?: Method;
  /** How far the line reaches outward from the silhouette. Default: `3`. */
  width?: Width;
  /** Any CSS colour, with alpha. Default: `'black'`. */
  color?: string;
  /** Which lines are drawn, with commas between them. Default: `'outer,inner'`. */
  lines?: string;
  /** `rim` inks the surface where view · normal is below this, from 0 to 1. Default: `0.3`. */
  rimThreshold?: number;
  /** The colour of the outline where something else covers it. Default: not drawn. */
  hiddenColor?: string;
}
