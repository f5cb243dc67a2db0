// The scenes that every contender draws, each sized to fit a sphere of radius 1.

import * as THREE from 'three';
import { TeapotGeometry } from 'three/addons/geometries/TeapotGeometry.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { STLLoader } from 'three/addons/loaders/STLLoader.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { meshesOf, smoothed } from './shapes.js';

interface Model {
  scene: THREE.Object3D;
  animations: THREE.AnimationClip[];
}

export interface Subject {
  root: THREE.Object3D;
  /** Moves what is animated to a moment. */
  pose(timeS: number): void;
}

const rigid = (scene: THREE.Object3D): Model => ({ scene, animations: [] });
const single = (geometry: THREE.BufferGeometry): Model => rigid(new THREE.Mesh(geometry));

/** Places in a cubic lattice, each turned its own way. */
function lattice(count: number): THREE.Matrix4[] {
  const [cell, side] = [new THREE.Object3D(), Math.ceil(Math.cbrt(count))];
  return Array.from({ length: count }, (_, index) => {
    cell.position.set(index % side, Math.floor(index / side) % side, Math.floor(index / side ** 2)).multiplyScalar(5);
    cell.rotation.set(index * 0.7, index * 1.3, 0);
    cell.updateMatrix();
    return cell.matrix.clone();
  });
}

function instances(geometry: THREE.BufferGeometry, count: number): Model {
  const mesh = new THREE.InstancedMesh(geometry, undefined, count);
  for (const [index, matrix] of lattice(count).entries()) mesh.setMatrixAt(index, matrix);
  return rigid(mesh);
}

/** A capsule that waves on a chain of eight bones. */
function worm(geometry: THREE.CapsuleGeometry): Model {
  const bones = Array.from({ length: 8 }, (_, index) => Object.assign(new THREE.Bone(), { name: `bone${index}` }));
  for (const [index, bone] of bones.entries()) bones[index - 1]?.add(bone.translateY(1));
  const positions = geometry.getAttribute('position');
  const along = Array.from({ length: positions.count }, (_, at) =>
    THREE.MathUtils.clamp(positions.getY(at) + 3.5, 0, 6.999),
  );
  const joints = along.flatMap((place) => [Math.floor(place), Math.floor(place) + 1, 0, 0]);
  const weights = along.flatMap((place) => [1 - (place % 1), place % 1, 0, 0]);
  geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(joints, 4));
  geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(weights, 4));
  const mesh = new THREE.SkinnedMesh(geometry).add(...bones.slice(0, 1).map((bone) => bone.translateY(-3.5)));
  mesh.bind(new THREE.Skeleton(bones));

  const timesS = Array.from({ length: 65 }, (_, key) => ((key / 64) * 2 * Math.PI) / 3);
  const wave = ({ name }: THREE.Bone, index: number): THREE.KeyframeTrack =>
    new THREE.NumberKeyframeTrack(
      `${name}.rotation[z]`,
      timesS,
      timesS.map((timeS) => 0.35 * Math.sin(timeS * 3 + index)),
    );
  return { scene: mesh, animations: [new THREE.AnimationClip('wave', -1, bones.map(wave))] };
}

/** 768 triangles. */
const smallKnot = (): THREE.BufferGeometry => new THREE.TorusKnotGeometry(1, 0.35, 48, 8);

const GENERATED: Record<string, () => Model> = {
  cube: () => single(new THREE.BoxGeometry()),
  teapot: () => single(new TeapotGeometry()),
  /** A million triangles. */
  dense: () => single(new THREE.TorusKnotGeometry(1, 0.35, 2000, 250)),
  /** 100,000 triangles. */
  skinned: () => worm(new THREE.CapsuleGeometry(0.6, 6, 32, 128, 328)),
  /** 7,000 triangles, as in a game's character. */
  figure: () => worm(new THREE.CapsuleGeometry(0.6, 6, 8, 32, 94)),
  many() {
    const [group, geometry] = [new THREE.Group(), smallKnot()];
    for (const matrix of lattice(512)) group.add(new THREE.Mesh(geometry)).children.at(-1)?.applyMatrix4(matrix);
    return rigid(group);
  },
  instanced: () => instances(smallKnot(), 1000),
  /** 36 triangles each. */
  swarm: () => instances(smoothed(new THREE.SphereGeometry(1.5, 6, 4)), 50_000),
};

async function fromFile(url: string): Promise<Model> {
  if (/\.stl$/i.test(url)) return single(await new STLLoader().loadAsync(url));
  if (/\.ply$/i.test(url)) return single(smoothed(await new PLYLoader().loadAsync(url)));
  if (!/\.obj$/i.test(url)) return new GLTFLoader().loadAsync(url);
  const group = await new OBJLoader().loadAsync(url);
  for (const mesh of meshesOf(group)) mesh.geometry = smoothed(mesh.geometry);
  return rigid(group);
}

function boxRound(object: THREE.Object3D): THREE.Box3 {
  object.updateMatrixWorld(true);
  return new THREE.Box3().setFromObject(object, true);
}

/** `name` is a generated scene's, or a model's URL. Copies stand in a square, each at its own moment of the clip. */
export async function loadScene(name: string, copies = 1): Promise<Subject> {
  const { scene, animations } = GENERATED[name]?.() ?? (await fromFile(name));
  const [crowd, side] = [new THREE.Group(), Math.ceil(Math.sqrt(copies))];
  const stride = 0.6 * boxRound(scene).getSize(new THREE.Vector3()).length();
  const mixers = Array.from({ length: copies }, (_, index) => {
    const copy = copies > 1 ? clone(scene) : scene;
    crowd.add(
      new THREE.Group()
        .add(copy)
        .translateX((index % side) * stride)
        .translateZ(Math.floor(index / side) * stride),
    );
    const mixer = new THREE.AnimationMixer(copy);
    if (animations[0]) mixer.clipAction(animations[0]).play();
    return mixer;
  });
  const box = boxRound(crowd);
  crowd.position.sub(box.getCenter(new THREE.Vector3()));
  const root = new THREE.Group().add(crowd);
  root.scale.setScalar(2 / box.getSize(new THREE.Vector3()).length());
  return {
    root,
    pose(timeS) {
      for (const [index, mixer] of mixers.entries()) mixer.setTime(timeS + index * 0.137);
    },
  };
}
