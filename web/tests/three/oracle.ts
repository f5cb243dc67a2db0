// The exact outline, worked out from a fine picture of the bare objects. It knows nothing of edges or strokes.

/** The fine picture has this many pixels each way for one of the picture under test. */
export const FINE = 8;

/** One value for each pixel, with the bottom row first. */
export type Plane = Float32Array;

/** How a picture of white objects with red lines, on black, compares with the exact one. */
export interface Score {
  /** The area of the exact line. */
  idealPx: number;
  /** The area that is wrongly inked or wrongly bare, outside the objects, over `idealPx`. */
  error: number;
  /** Pixels that are off by more than three quarters. */
  wrongPx: number;
  /** The area of the objects that is inked, over `idealPx`. */
  inside: number;
}

/** How far past the picture the fine one must see, since an object outside it may have a line within. */
export const marginFor = (widthPx: number): number => Math.ceil(widthPx);

/** The share of each pixel that the objects cover, and the share that is within `widthPx` of them. */
export function exactCover(fineRgba: Uint8Array, width: number, height: number, widthPx: number): [Plane, Plane] {
  const margin = marginFor(widthPx) * FINE;
  const [fineWidth, fineHeight] = [width * FINE + 2 * margin, height * FINE + 2 * margin];
  const isCovered = (at: number): boolean => fineRgba[4 * at + 1] !== 0;
  // Distances are between centres, and the nearest covered centre lies a little within the edge.
  const reach = widthPx * FINE + 0.25;

  // A disc round each covered pixel on an edge, row by row.
  const isNear = new Uint8Array(fineWidth * fineHeight);
  for (let y = 1; y < fineHeight - 1; y++) {
    for (let x = 1, at = y * fineWidth + 1; x < fineWidth - 1; x++, at++) {
      if (!isCovered(at)) continue;
      isNear[at] = 1;
      if (isCovered(at - 1) && isCovered(at + 1) && isCovered(at - fineWidth) && isCovered(at + fineWidth)) continue;
      for (let row = Math.max(Math.ceil(y - reach), 0); row <= Math.min(y + reach, fineHeight - 1); row++) {
        const half = Math.floor(Math.sqrt(reach ** 2 - (row - y) ** 2));
        isNear.fill(1, row * fineWidth + Math.max(x - half, 0), row * fineWidth + Math.min(x + half + 1, fineWidth));
      }
    }
  }

  const [objects, grown] = [new Float32Array(width * height), new Float32Array(width * height)];
  for (let y = 0; y < height * FINE; y++) {
    for (let x = 0, at = (y + margin) * fineWidth + margin; x < width * FINE; x++, at++) {
      if (!isNear[at]) continue;
      const pixel = Math.floor(y / FINE) * width + Math.floor(x / FINE);
      grown[pixel] = (grown[pixel] as number) + 1 / FINE ** 2;
      if (isCovered(at)) objects[pixel] = (objects[pixel] as number) + 1 / FINE ** 2;
    }
  }
  return [objects, grown];
}

/** Red is the objects and their lines; green is what is left bare of the objects. */
export function score(rgba: Uint8Array, [objects, grown]: [Plane, Plane]): Score {
  let [idealPx, errorPx, wrongPx, insidePx] = [0, 0, 0, 0];
  grown.forEach((ideal, pixel) => {
    const object = objects[pixel] as number;
    const off = Math.abs((rgba[4 * pixel] as number) / 255 - ideal);
    idealPx += ideal - object;
    errorPx += off;
    wrongPx += Number(off > 0.75);
    insidePx += object - (rgba[4 * pixel + 1] as number) / 255;
  });
  return { idealPx, error: errorPx / idealPx, wrongPx, inside: insidePx / idealPx };
}
