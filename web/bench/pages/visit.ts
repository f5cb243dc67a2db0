// What the element's page and the three.js page have in common.

export const [WIDTH_PX, HEIGHT_PX, LINE_PX] = [800, 600, 4];
export const query: URLSearchParams = new URLSearchParams(location.search);

/** Each time ends when the GPU has finished. */
export interface Visit {
  /** From the start of the navigation. */
  firstFrameMs: number;
  framesMs: number[];
  /** The element's first eye and target, for the three.js page to show the model as large. */
  aim?: string;
}

declare global {
  interface Window {
    visit: Promise<Visit>;
  }
}

/** The times of frames that turn the camera, after a few that do not count. */
export async function turn(draw: (azimuthDeg: number) => Promise<number>): Promise<number[]> {
  const framesMs = [];
  for (let frame = 1; frame <= 12; frame++) framesMs.push(await draw(frame * 3));
  return framesMs.slice(4);
}
