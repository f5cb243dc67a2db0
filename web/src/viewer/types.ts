type Point = [x: number, y: number, z: number];

/** Where the camera is now, in the terms of the `view`, `eye`, `target` and `fov` attributes. */
export interface Camera {
  azimuthDeg: number;
  elevationDeg: number;
  fovDeg: number;
  eye: Point;
  target: Point;
}

/** How far the camera has been moved from where the attributes put it. */
export interface Orbit {
  /** Added to the azimuth. */
  azimuthDeg: number;
  /** Added to the elevation. */
  elevationDeg: number;
  /** The magnification, from 0.1 to 100. */
  zoom: number;
  /** Added to the point that the camera circles, in the model's own coordinates. */
  pan: Point;
}

/** A part that the user points at or selects. */
export interface PickedPart {
  /** Its name in the file, or else that of the nearest node above it that has one; or empty. */
  name: string;
  /** Where the pointer met it, in the model's own coordinates. A key gives none. */
  point?: Point;
}

/** What picture `toBlob` makes. */
export interface SnapshotOptions {
  /** The size in pixels. Default: the element's, times `pixelRatio`. One alone keeps the element's shape. */
  width?: number;
  height?: number;
  /** Pixels in one CSS pixel of line width. Default: 1 where a size is given, and else the screen's. */
  pixelRatio?: number;
  /** As for a canvas. Default: `'image/png'`. */
  type?: string;
  /** As for a canvas. */
  quality?: number;
}

/** The element's events. None bubbles. */
export interface ViewerEventMap extends HTMLElementEventMap {
  /** The model's first frame is drawn. */
  load: Event;
  /** More of the model's own file has arrived. */
  progress: ProgressEvent;
  /** The model cannot be shown. The element shows the same message. */
  error: ErrorEvent;
  /** A texture is missing, or an attribute is ignored. `preventDefault()` keeps it from the console. */
  warning: CustomEvent<string>;
  /** The user has moved the camera. */
  'camera-change': Event;
  /** With `pickable`: another part is under the pointer, or none. */
  'part-hover': CustomEvent<PickedPart | null>;
  /** With `pickable`: the user has selected another part, or none. */
  'part-select': CustomEvent<PickedPart | null>;
  /** A frame is drawn, and took this long on the main thread. */
  frame: CustomEvent<{ mainThreadMs: number }>;
}
