// Which objects are outlined, and with what.

import type { InstancedMesh, Mesh, Object3D } from 'three';
import { asText, type OutlineStyle } from './style.js';
import type { Engine } from './wasm.js';

/** The style of one call of `set`, and with it a group. */
export interface Pen {
  /** The style's number in the engine. */
  readonly style: number;
  readonly isDrawn: boolean;
  readonly isContour: boolean;
  readonly isRim: boolean;
  users: number;
}

/** The pens of single instances. The version changes whenever they do; `hasRim` stays once any is a rim. */
type InstancePens = Map<number, Pen> & { version?: number; hasRim?: boolean };

/** A mesh to outline in this frame. */
export interface Pick {
  readonly mesh: Mesh;
  /** Its own pen, or its nearest ancestor's. */
  readonly pen: Pen | undefined;
  /** The instances that have pens of their own. */
  readonly instancePens: InstancePens | undefined;
}

function isShownIn(scene: Object3D, object: Object3D): boolean {
  let above: Object3D | null = object;
  while (above?.visible && above !== scene) above = above.parent;
  return above === scene;
}

export class Selection {
  readonly #engine: Engine;
  readonly #pens = new Map<Object3D, Pen>();
  readonly #instancePens = new Map<Object3D, InstancePens>();
  #version = 0;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  set(objects: readonly Object3D[], style: OutlineStyle, instances?: readonly number[]): void {
    if (!objects.every((object) => object?.isObject3D)) throw new TypeError('inkhull: only an Object3D has an outline');
    if (instances && !objects.every((object) => (object as InstancedMesh).isInstancedMesh)) {
      throw new TypeError('inkhull: only an InstancedMesh has instances');
    }
    if (instances?.some((instance) => !Number.isInteger(instance) || instance < 0)) {
      throw new RangeError('inkhull: instances are whole numbers, from 0');
    }
    const [number = 0, isNone, isContour, isRim] = this.#engine.add_style(asText(style));
    const pen = { style: number, isDrawn: !isNone, isContour: !!isContour, isRim: !!isRim, users: 1 };

    for (const object of objects) {
      if (!instances) this.#put(this.#pens, object, pen);
      for (const instance of instances ?? []) {
        const pens: InstancePens = this.#instancePens.get(object) ?? new Map();
        this.#instancePens.set(object, pens);
        pens.hasRim ||= pen.isRim;
        this.#put(pens, instance, pen);
        pens.version = ++this.#version;
      }
    }
    this.#release(pen);
  }

  delete(object: Object3D, instances?: readonly number[]): boolean {
    let isDeleted = !instances && this.#remove(this.#pens, object);
    const pens = this.#instancePens.get(object);
    if (pens) {
      for (const instance of instances ?? pens.keys()) isDeleted = this.#remove(pens, instance) || isDeleted;
      pens.version = ++this.#version;
      if (pens.size === 0) this.#instancePens.delete(object);
    }
    return isDeleted;
  }

  has(object: Object3D, instance?: number): boolean {
    const pens = this.#instancePens.get(object);
    return instance === undefined ? this.#pens.has(object) || pens !== undefined : pens?.has(instance) === true;
  }

  clear(): void {
    for (const object of [...this.#pens.keys(), ...this.#instancePens.keys()]) this.delete(object);
  }

  /** The outlined meshes that a camera with these layers sees in `scene`. */
  pick(scene: Object3D, { layers }: Object3D): Pick[] {
    const picks: Pick[] = [];
    const reached = new Set<Object3D>();
    const add = (object: Object3D, pen: Pen | undefined): void => {
      const instancePens = this.#instancePens.get(object);
      if (instancePens) reached.add(object);
      if ((object as Mesh).isMesh && object.layers.test(layers))
        picks.push({ mesh: object as Mesh, pen, instancePens });
    };
    const walk = (object: Object3D, pen: Pen): void => {
      add(object, pen);
      for (const child of object.children) if (child.visible && !this.#pens.has(child)) walk(child, pen);
    };
    for (const [object, pen] of this.#pens) if (pen.isDrawn && isShownIn(scene, object)) walk(object, pen);
    for (const object of this.#instancePens.keys()) {
      if (!reached.has(object) && isShownIn(scene, object)) add(object, undefined);
    }
    return picks;
  }

  #put<Key>(pens: Map<Key, Pen>, key: Key, pen: Pen): void {
    pen.users++;
    this.#remove(pens, key);
    pens.set(key, pen);
  }

  #remove<Key>(pens: Map<Key, Pen>, key: Key): boolean {
    const pen = pens.get(key);
    if (pen) this.#release(pen);
    return pens.delete(key);
  }

  #release(pen: Pen): void {
    if (--pen.users === 0) this.#engine.remove_style(pen.style);
  }
}
