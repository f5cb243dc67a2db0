// The instances that the core holds, in runs that share a pen.

import type { InstancedMesh } from 'three';
import type { Pen, Pick } from './selection.js';
import type { Engine } from './wasm.js';

export interface Run {
  readonly pen: Pen;
  readonly first: number;
  readonly end: number;
  /** The number of its matrices in the engine. */
  readonly number: number;
}

interface Held {
  readonly stamp: readonly unknown[];
  readonly runs: readonly Run[];
  isUsed: boolean;
}

/** The matrices of the instances that are drawn, if the mesh has instances. */
export function instanceMatrices({ mesh }: Pick): Float32Array | undefined {
  const { isInstancedMesh, instanceMatrix, count } = mesh as InstancedMesh;
  if (!isInstancedMesh) return undefined;
  const drawn = Math.max(0, Math.floor(Math.min(count, instanceMatrix.count)));
  return instanceMatrix.array.subarray(0, 16 * drawn) as Float32Array;
}

export class Copies {
  readonly #engine: Engine;
  readonly #held = new Map<InstancedMesh, Held>();

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** The runs that are drawn. They are handed over again only when the matrices or the pens change. */
  runs(pick: Pick): readonly Run[] {
    const mesh = pick.mesh as InstancedMesh;
    const stamp = [mesh.instanceMatrix, mesh.instanceMatrix.version, mesh.count, pick.pen, pick.instancePens?.version];
    let held = this.#held.get(mesh);
    if (!held?.stamp.every((value, at) => value === stamp[at])) {
      this.#free(mesh);
      held = { stamp, runs: this.#split(pick), isUsed: true };
      this.#held.set(mesh, held);
    }
    held.isUsed = true;
    return held.runs;
  }

  /** Frees what has not been asked for since the last call. */
  freeIdle(): void {
    for (const [mesh, held] of this.#held) {
      if (!held.isUsed) this.#free(mesh);
      held.isUsed = false;
    }
  }

  #free(mesh: InstancedMesh): void {
    for (const { number } of this.#held.get(mesh)?.runs ?? []) this.#engine.remove_instances(number);
    this.#held.delete(mesh);
  }

  #split(pick: Pick): Run[] {
    const matrices = instanceMatrices(pick) as Float32Array;
    const penOf = (instance: number): Pen | undefined => pick.instancePens?.get(instance) ?? pick.pen;
    const [count, runs] = [matrices.length / 16, [] as Run[]];
    for (let first = 0, end = 0; first < count; first = end) {
      const pen = penOf(first);
      end = pick.instancePens ? first + 1 : count;
      while (end < count && penOf(end) === pen) end++;
      if (pen?.isDrawn) {
        runs.push({ pen, first, end, number: this.#engine.add_instances(matrices.subarray(16 * first, 16 * end)) });
      }
    }
    return runs;
  }
}
