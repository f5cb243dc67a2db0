// A small three.js app, in which pixel values equal coverage.

import { Outlines } from 'inkhull/three';
import * as THREE from 'three';
import { exactCover, FINE, marginFor, type Plane, type Score, score } from './oracle.js';

type Rgba = [number, number, number, number];

export interface StageOptions extends THREE.WebGLRendererParameters {
  /** In CSS pixels. */
  size?: [number, number];
  pixelRatio?: number;
}

/** A picture that was read back, with the bottom row first. */
export class Frame {
  constructor(
    readonly width: number,
    readonly rgba: Uint8Array,
  ) {}

  at(x: number, y: number): Rgba {
    const start = 4 * (Math.floor(y) * this.width + Math.floor(x));
    return [...this.rgba.subarray(start, start + 4)] as Rgba;
  }

  /** The sum of a measure over every pixel; `true` counts as 1. `pixel` is its place in a {@link Plane}. */
  sum(measure: (rgba: Rgba, pixel: number) => number | boolean): number {
    let total = 0;
    for (let pixel = 0; pixel < this.rgba.length / 4; pixel++) {
      total += Number(measure(this.at(pixel % this.width, pixel / this.width), pixel));
    }
    return total;
  }

  /** The area of red ink. */
  ink(): number {
    return this.sum(([red, green]) => Math.max(red - green, 0) / 255);
  }

  /** How many pixels differ from the other frame's by more than `tolerance` in some channel. */
  differences(other: Frame, tolerance = 0): number {
    return this.sum((rgba, pixel) =>
      rgba.some((value, at) => Math.abs(value - (other.rgba[4 * pixel + at] as number)) > tolerance),
    );
  }
}

export class Stage {
  readonly renderer: THREE.WebGLRenderer;
  readonly scene = new THREE.Scene();
  camera: THREE.PerspectiveCamera | THREE.OrthographicCamera;

  /** Has MSAA unless told otherwise, and never a stencil buffer. */
  static async create(options: StageOptions = {}): Promise<Stage> {
    return new Stage(await Outlines.create(), options);
  }

  private constructor(
    readonly outlines: Outlines,
    { size: [width, height] = [128, 96], pixelRatio = 1, ...parameters }: StageOptions,
  ) {
    this.renderer = new THREE.WebGLRenderer({
      antialias: true,
      stencil: false,
      preserveDrawingBuffer: true,
      ...parameters,
    });
    this.renderer.setPixelRatio(pixelRatio);
    this.renderer.setSize(width, height);
    this.renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
    this.camera = new THREE.PerspectiveCamera(35, width / height, 0.1, 100);
    this.lookFrom(0, 0, 5);
    this.scene.add(outlines);
    document.body.append(this.renderer.domElement);
  }

  lookFrom(x: number, y: number, z: number): void {
    this.camera.position.set(x, y, z);
    this.camera.lookAt(0, 0, 0);
  }

  /** Swaps the camera for an orthographic one in the same place, which sees `height` units. */
  orthographic(height = 3): void {
    const { position } = this.camera;
    const [x, y] = [(height / 2) * (this.renderer.domElement.width / this.renderer.domElement.height), height / 2];
    this.camera = new THREE.OrthographicCamera(-x, x, y, -y, 0.1, 100);
    this.lookFrom(position.x, position.y, position.z);
  }

  /** Adds an unlit mesh, white unless told otherwise. */
  add(
    geometry: THREE.BufferGeometry,
    material: THREE.MeshBasicMaterialParameters = {},
  ): THREE.Mesh<THREE.BufferGeometry, THREE.MeshBasicMaterial> {
    const mesh = new THREE.Mesh(geometry, new THREE.MeshBasicMaterial(material));
    this.scene.add(mesh);
    return mesh;
  }

  /** Takes away all but the outlines. */
  empty(): void {
    this.outlines.clear();
    this.scene.clear().add(this.outlines);
  }

  /** What the canvas holds. */
  read(): Frame {
    const gl = this.renderer.getContext();
    const rgba = new Uint8Array(4 * gl.drawingBufferWidth * gl.drawingBufferHeight);
    gl.readPixels(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight, gl.RGBA, gl.UNSIGNED_BYTE, rgba);
    return new Frame(gl.drawingBufferWidth, rgba);
  }

  draw(): Frame {
    this.renderer.render(this.scene, this.camera);
    return this.read();
  }

  /** {@link exactCover} of whatever has green in it, leaving out `hidden`. */
  exact(widthPx: number, ...hidden: THREE.Object3D[]): [Plane, Plane] {
    const { width, height } = this.renderer.domElement;
    const margin = marginFor(widthPx);
    const camera = this.camera.clone();
    camera.setViewOffset(width, height, -margin, -margin, width + 2 * margin, height + 2 * margin);
    const target = new THREE.WebGLRenderTarget((width + 2 * margin) * FINE, (height + 2 * margin) * FINE);
    const fine = new Uint8Array(4 * target.width * target.height);
    for (const object of [this.outlines, ...hidden]) object.visible = false;
    this.renderer.setRenderTarget(target);
    this.renderer.render(this.scene, camera);
    this.renderer.readRenderTargetPixels(target, 0, 0, target.width, target.height, fine);
    this.renderer.setRenderTarget(null);
    for (const object of [this.outlines, ...hidden]) object.visible = true;
    target.dispose();
    return exactCover(fine, width, height, widthPx);
  }

  /** Draws one frame, and scores it against a line of this width, in physical pixels. */
  score(widthPx = 4): Score {
    return score(this.draw().rgba, this.exact(widthPx));
  }

  /** Outlines an object in red, scores it, and takes it away. */
  scoreAlone(object: THREE.Object3D, style: Parameters<Outlines['set']>[1] = {}): Score {
    this.scene.add(object);
    this.outlines.set(object, { width: 4, color: 'red', ...style });
    const result = this.score();
    this.empty();
    return result;
  }
}
