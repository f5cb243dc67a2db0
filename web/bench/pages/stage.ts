// What each contender is given: a scene, a camera and a renderer of its own.

import * as THREE from 'three';
import { loadScene } from './scenes.js';
import { meshesOf } from './shapes.js';

export const [WIDTH_PX, HEIGHT_PX] = [1920, 1080];
const LINE_PX = 4;

export interface Setting {
  /** A generated scene's name, or a model's URL. */
  scene: string;
  copies?: number;
  /** Whether one mesh is outlined, as a selection, and not all. */
  selects?: boolean;
  /** The samples in a pixel; 0 for no MSAA. */
  samples: number;
  /** Laid over the add-on's style. Peers take its width, if that is in pixels. */
  style: Record<string, string>;
}

export interface Stage {
  renderer: THREE.WebGLRenderer;
  scene: THREE.Scene;
  camera: THREE.PerspectiveCamera;
  root: THREE.Object3D;
  outlined: THREE.Mesh[];
  setting: Setting;
  linePx: number;
  /** Moves the camera and the figures to a frame. */
  pose(frame: number): void;
}

/** What a contender makes of a stage. */
export interface Drawing {
  render(): void;
  /** Where it is not the stage's. */
  canvas?: HTMLCanvasElement;
}

export async function makeStage(setting: Setting): Promise<Stage> {
  const subject = await loadScene(setting.scene, setting.copies);
  const { root } = subject;
  const renderer = new THREE.WebGLRenderer({ antialias: setting.samples > 0, preserveDrawingBuffer: true });
  renderer.setSize(WIDTH_PX, HEIGHT_PX, false);
  renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
  const scene = new THREE.Scene().add(root, new THREE.HemisphereLight(0xffffff, 0x202030, 3));
  const [meshes, material] = [meshesOf(root), new THREE.MeshLambertMaterial()];
  for (const mesh of meshes) {
    Object.assign(mesh, { material, frustumCulled: false });
    if (!mesh.geometry.hasAttribute('normal')) mesh.geometry.computeVertexNormals();
  }
  const camera = new THREE.PerspectiveCamera(35, WIDTH_PX / HEIGHT_PX, 0.5, 10);
  const pose = (frame: number): void => {
    camera.position.setFromSphericalCoords(3.7, 1.15, 0.6 + frame * 0.05);
    camera.lookAt(0, 0, 0);
    subject.pose(0.3 + frame / 30);
  };
  pose(0);
  // The last mesh of a lattice is at a top corner, which shows from every side.
  const outlined = setting.selects ? meshes.slice(-1) : meshes;
  const linePx = Number(setting.style.width?.replace('px', '')) || LINE_PX;
  return { renderer, scene, camera, root, outlined, setting, linePx, pose };
}
