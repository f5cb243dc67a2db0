// A frame plan, read from the numbers that `draws.rs` writes.

export const QUADS = 0;
const MESH = 1;
export const CUT_OUT = 2;

export type Source =
  | [kind: typeof QUADS, first: number, end: number, unused: number]
  | [kind: typeof MESH, shape: number, form: number, version: number]
  | [kind: typeof CUT_OUT, cutOut: number, label: number, unused: number];

export type Draw = [pipeline: number, firstInstance: number, instanceCount: number, ...Source];

export type Layer = [
  number: number,
  binding: number,
  channels: number,
  hasDepth: number,
  width: number,
  height: number,
  left: number,
  bottom: number,
  right: number,
  top: number,
];

export interface Pass {
  readonly layer: Layer;
  readonly draws: Draw[];
}

/** The off-screen passes, and last the host's, whose layer means nothing. */
export function readPasses(numbers: Uint32Array): Pass[] {
  const passes: Pass[] = [];
  let at = 0;
  const take = (count: number): number[] => {
    const taken = [];
    while (taken.length < count) taken.push(numbers[at++] as number);
    return taken;
  };
  while (at < numbers.length) {
    const pass: Pass = { layer: take(10) as Layer, draws: [] };
    for (let count = numbers[at++] as number; count > 0; count--) pass.draws.push(take(7) as Draw);
    passes.push(pass);
  }
  return passes;
}
