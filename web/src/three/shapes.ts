// The meshes that the core has prepared, by what they were made from.

import type { BufferGeometry, Mesh } from 'three';
import { addPart } from './part.js';
import { type Engine, ShapeBuilder } from './wasm.js';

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
  readonly geometries: readonly BufferGeometry[];
  isFreed: boolean;
  /** The frame in which it was last drawn. */
  usedAt: number;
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

  /** The shape of these meshes together. `key` says what they draw. */
  prepared(key: string, meshes: readonly Mesh[], now: number): Shape {
    const known = this.#byKey.get(key);
    if (known) return known;
    const [number, faces = 0, openEdges = 0] = this.#prepare(meshes);
    const geometries = meshes.map((mesh) => mesh.geometry);
    return this.#keep({ key, number, faces, isOpen: openEdges > 0, geometries, isFreed: false, usedAt: now });
  }

  /** The copy of a shape that `owner` poses. */
  posed(atRest: Shape, owner: Mesh): Shape {
    const key = `${atRest.key}@${owner.id}`;
    const known = this.#byKey.get(key);
    if (known || atRest.number === undefined) return known ?? atRest;
    return this.#keep({ ...atRest, key, number: this.#engine.add_posed_shape(atRest.number) });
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
  #prepare(meshes: readonly Mesh[]): Iterable<number> {
    const builder = new ShapeBuilder();
    try {
      for (const mesh of meshes) addPart(mesh, builder);
      return this.#engine.add_shape(builder);
    } catch (error) {
      console.warn(
        'inkhull: cannot outline the mesh %s: %s',
        JSON.stringify(meshes[0]?.name),
        (error as Error).message,
      );
      return [];
    } finally {
      builder.free();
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
