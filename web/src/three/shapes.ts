// The meshes that the core has prepared, by what they were made from.

import type { BufferGeometry, Mesh } from 'three';
import { addPart } from './part.js';
import type { Engine } from './wasm.js';

/** Shapes that are no longer drawn are kept up to this many faces, so that hovering prepares nothing twice. */
const IDLE_FACES = 2 ** 21;
/** What the smallest shape counts as, which bounds their number too. */
const MIN_FACES = 2 ** 13;

export interface Shape {
  readonly key: string;
  /** Its number in the engine; none if the mesh was refused, or once it has been freed. */
  number: number | undefined;
  readonly faces: number;
  /** Whether it has a border, at which another mesh may continue it. */
  readonly isOpen: boolean;
  /** For each of its parts, the bones that pull it. */
  readonly bones: readonly (Uint32Array | undefined)[];
  readonly geometries: readonly BufferGeometry[];
  isFreed: boolean;
  /** The frame in which it was last drawn. */
  usedAt: number;
}

/** A mesh, and what it draws. */
interface Part {
  readonly mesh: Mesh;
  readonly key: string;
  readonly hasRim: boolean;
}

export class Shapes {
  readonly #engine: Engine;
  readonly #onFree: (number: number) => void;
  readonly #byKey = new Map<string, Shape>();
  readonly #byGeometry = new Map<BufferGeometry, Set<Shape>>();
  readonly #onDispose = ({ target }: { target: BufferGeometry }): void => {
    for (const shape of this.#byGeometry.get(target) ?? []) this.free(shape);
  };

  /** `onFree` gets the number of each shape that goes. */
  constructor(engine: Engine, onFree: (number: number) => void) {
    this.#engine = engine;
    this.#onFree = onFree;
  }

  /** The shape of these parts together. */
  prepared(parts: readonly Part[], now: number): Shape {
    const key = parts.map((part) => part.key).join('+');
    const known = this.#byKey.get(key);
    if (known) return known;
    const bones: (Uint32Array | undefined)[] = [];
    const [number, faces = 0, openEdges = 0] = this.#prepare(parts, bones);
    const geometries = parts.map(({ mesh }) => mesh.geometry);
    return this.#keep({ key, number, faces, isOpen: openEdges > 0, bones, geometries, isFreed: false, usedAt: now });
  }

  /** Frees what was made from this geometry and was not drawn in the frame `now`. */
  freeOutdated(geometry: BufferGeometry, now: number): void {
    for (const shape of this.#byGeometry.get(geometry) ?? []) if (shape.usedAt < now) this.free(shape);
  }

  /** Frees the shapes that have not been drawn since the frame `since`, but for the most recent. */
  freeIdle(since: number): void {
    const idle = [...this.#byKey.values()].filter((shape) => shape.usedAt < since);
    let faces = 0;
    for (const shape of idle.sort((a, b) => b.usedAt - a.usedAt)) {
      faces += Math.max(shape.faces, MIN_FACES);
      if (faces > IDLE_FACES) this.free(shape);
    }
  }

  freeAll(): void {
    for (const shape of this.#byKey.values()) this.free(shape);
  }

  free(shape: Shape): void {
    if (shape.number !== undefined) {
      this.#engine.remove_shape(shape.number);
      this.#onFree(shape.number);
    }
    shape.number = undefined;
    shape.isFreed = true;
    this.#byKey.delete(shape.key);
    for (const geometry of shape.geometries) {
      const shapes = this.#byGeometry.get(geometry);
      shapes?.delete(shape);
      if (shapes?.size) continue;
      this.#byGeometry.delete(geometry);
      geometry.removeEventListener('dispose', this.#onDispose);
    }
  }

  /** A bad mesh only loses its outline: an exception here would break off the host's frame. */
  #prepare(parts: readonly Part[], bones: (Uint32Array | undefined)[]): Iterable<number> {
    try {
      this.#engine.start_shape();
      for (const { mesh, hasRim } of parts) bones.push(addPart(mesh, hasRim, this.#engine));
      const made = this.#engine.finish_shape();
      if (made.length === 0) throw new Error('it has over 50 million triangles');
      return made;
    } catch (error) {
      const name = JSON.stringify(parts[0]?.mesh.name);
      console.warn('inkhull: cannot outline the mesh %s: %s', name, (error as Error).message);
      return [];
    }
  }

  #keep(shape: Shape): Shape {
    this.#byKey.set(shape.key, shape);
    for (const geometry of shape.geometries) {
      this.#byGeometry.set(geometry, (this.#byGeometry.get(geometry) ?? new Set<Shape>()).add(shape));
      geometry.addEventListener('dispose', this.#onDispose);
    }
    return shape;
  }
}
