import {
  BufferGeometry,
  type Camera,
  GLSL3,
  Group,
  type Object3D,
  Points,
  RawShaderMaterial,
  type Scene,
  Sphere,
  type WebGLRenderer,
} from 'three';
import { Host } from './host.js';
import { Items } from './items.js';
import { Painter } from './painter.js';
import { Selection } from './selection.js';
import { Shapes } from './shapes.js';
import type { OutlineStyle } from './style.js';
import { Engine, load, memory, Stream } from './wasm.js';

/** How many frames pass between looks for things that are no longer needed. */
const SWEEP_FRAMES = 256;

/** Everything that `dispose` frees. */
interface Workings {
  readonly engine: Engine;
  readonly selection: Selection;
  readonly shapes: Shapes;
  readonly items: Items;
  readonly painter: Painter;
  readonly stream: Stream;
}

function makeWorkings(): Workings {
  const engine = new Engine();
  const painter = new Painter(engine);
  const shapes = new Shapes(engine, (shape) => painter.buffers.free(shape));
  const stream = new Stream();
  return {
    engine,
    selection: new Selection(engine),
    shapes,
    items: new Items(engine, shapes, stream),
    painter,
    stream,
  };
}

function listOf<Value>(values: Value | readonly Value[]): readonly Value[] {
  return Array.isArray(values) ? values : [values as Value];
}

function refuseWebGpu(renderer: WebGLRenderer): void {
  if (!('isWebGLRenderer' in renderer))
    throw new Error('inkhull: WebGPURenderer is not supported yet; use WebGLRenderer');
}

/**
 * Outlines for the objects of the scene that it is added to. It needs no call each frame.
 *
 * ```js
 * const outlines = await Outlines.create();
 * scene.add(outlines);
 * outlines.set(robot, { width: 3, color: 'orange' });
 * ```
 */
export class Outlines extends Group {
  #workings: Workings | undefined;
  readonly #hooks: Points<BufferGeometry, RawShaderMaterial>[];
  #frame = 0;

  /** Starts the core, if this is the first call, and makes outlines with nothing outlined. */
  static async create(): Promise<Outlines> {
    await load();
    return new Outlines();
  }

  /** Works once any call of {@link Outlines.create} has finished. */
  constructor() {
    super();
    memory();
    this.name = 'Outlines';
    // After every opaque surface, whatever order the host has given its own groups.
    this.renderOrder = Number.MAX_SAFE_INTEGER;
    this.layers.enableAll();
    this.#hooks = [this.#makeHook(false), this.#makeHook(true)];
    this.add(...this.#hooks);
  }

  /**
   * Outlines objects and their descendants as one group, in place of any style that they had. A descendant that is
   * set itself keeps its own style.
   *
   * @param instances - For an `InstancedMesh`, only these.
   * @throws If an option is unknown or its value is wrong. The message names it, and nothing changes.
   */
  set(objects: Object3D | readonly Object3D[], style: OutlineStyle = {}, instances?: number | readonly number[]): this {
    this.#workings ??= makeWorkings();
    this.#workings.selection.set(listOf(objects), style, instances === undefined ? undefined : listOf(instances));
    return this;
  }

  /** Undoes `set` for objects, or only for some of their instances. Returns whether there was anything to undo. */
  delete(objects: Object3D | readonly Object3D[], instances?: number | readonly number[]): boolean {
    const chosen = instances === undefined ? undefined : listOf(instances);
    return listOf(objects).filter((object) => this.#workings?.selection.delete(object, chosen)).length > 0;
  }

  /** Whether the object itself has been set; or, given an instance, whether that one has. */
  has(object: Object3D, instance?: number): boolean {
    return this.#workings?.selection.has(object, instance) ?? false;
  }

  /** Undoes every `set`. */
  override clear(): this {
    this.#workings?.selection.clear();
    return this;
  }

  /** Undoes every `set`, and frees all that outlines hold, in the core and on the GPU. `set` still works afterwards. */
  override dispose(): void {
    this.#workings?.shapes.freeAll();
    this.#workings?.painter.dispose();
    this.#workings?.engine.free();
    this.#workings = undefined;
    for (const { geometry, material } of this.#hooks) {
      geometry.dispose();
      material.dispose();
    }
  }

  /** A copy outlines nothing until it is told to. */
  override copy(source: Object3D): this {
    return super.copy(source, false);
  }

  /**
   * An object with nothing to draw, whose turn in the host's frame is when outlines are drawn. It is not a mesh, so
   * that code which goes through a scene's meshes passes it by.
   *
   * A renderer that sorts gives the opaque hook the last turn of the opaque objects, so that lines show through glass.
   * With one that does not, only the transparent hook is sure to come after them all.
   */
  #makeHook(transparent: boolean): Points<BufferGeometry, RawShaderMaterial> {
    const material = new RawShaderMaterial({
      glslVersion: GLSL3,
      vertexShader: 'void main() { gl_Position = vec4(0.0); }',
      fragmentShader: 'void main() {}',
      transparent,
    });
    const hook = new Points(Object.assign(new BufferGeometry(), { boundingSphere: new Sphere() }), material);
    hook.frustumCulled = false;
    hook.layers = this.layers;
    hook.raycast = () => {};
    hook.onBeforeRender = refuseWebGpu;
    // After, because three.js reverses a camera's depth only as it first draws with it.
    hook.onAfterRender = (renderer, scene, camera) => {
      if (renderer.sortObjects !== transparent) this.#draw(renderer, scene, camera);
    };
    return hook;
  }

  #draw(renderer: WebGLRenderer, scene: Scene, camera: Camera): void {
    // These passes gather depth, normals or ids for effects, and ink would spoil them.
    const isForEffects = scene.overrideMaterial || (renderer.getRenderTarget()?.textures.length ?? 1) > 1;
    if (!this.#workings || isForEffects) return;
    const { selection, shapes, items, painter, stream } = this.#workings;
    const picks = selection.pick(scene, camera);
    this.#frame++;
    if (picks.length > 0) {
      const host = new Host(renderer, scene, camera);
      stream.take();
      host.pushView(stream);
      items.collect(picks, host, this.#frame);
      painter.paint(host, stream.take(), items.sampled);
    }
    if (this.#frame % SWEEP_FRAMES === 0) {
      shapes.freeIdle(this.#frame - SWEEP_FRAMES);
      items.copies.freeIdle();
      painter.freeIdle();
    }
  }
}
