// Loads a model with the element's own reader, or with three.js's loader, and draws nothing.

import { DefaultLoadingManager, Mesh, type Object3D } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { ThreeMFLoader } from 'three/addons/loaders/3MFLoader.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { MTLLoader } from 'three/addons/loaders/MTLLoader.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { STLLoader } from 'three/addons/loaders/STLLoader.js';
import { engineFor } from '../../src/viewer/engine.js';
import { read } from '../../src/viewer/read.js';
import { fromUrl } from '../../src/viewer/source.js';
import { meshesOf } from './shapes.js';

const draco = new DRACOLoader().setDecoderPath('/node_modules/three/examples/jsm/libs/draco/gltf/');

async function objectAt(url: string): Promise<Object3D> {
  if (url.endsWith('.stl')) return new Mesh(await new STLLoader().loadAsync(url));
  if (url.endsWith('.ply')) return new Mesh(await new PLYLoader().loadAsync(url));
  if (url.endsWith('.3mf')) return new ThreeMFLoader().loadAsync(url);
  if (url.endsWith('.glb')) {
    return (await new GLTFLoader().setDRACOLoader(draco).setMeshoptDecoder(MeshoptDecoder).loadAsync(url)).scene;
  }
  if (!url.includes('textured')) return new OBJLoader().loadAsync(url);
  const materials = await new MTLLoader().loadAsync(url.replace(/[^/]*$/, 'knot.mtl'));
  const textured = new Promise<void>((done) => Object.assign(DefaultLoadingManager, { onLoad: done }));
  const [group] = await Promise.all([new OBJLoader().setMaterials(materials).loadAsync(url), textured]);
  return group;
}

/** Each resolves to the number of triangles that it has read. */
const READERS = {
  async inkhull(url: string): Promise<number> {
    const { signal } = new AbortController();
    const arriving = fromUrl(url, signal, () => undefined);
    return (await read(url, arriving, engineFor('webgpu'), signal)).triangleCount();
  },

  async three(url: string): Promise<number> {
    let cornerCount = 0;
    for (const { geometry } of meshesOf(await objectAt(url))) {
      if (!geometry.hasAttribute('normal')) geometry.computeVertexNormals();
      cornerCount += (geometry.index ?? geometry.getAttribute('position')).count;
    }
    return cornerCount / 3;
  },
};

interface Job {
  reader: keyof typeof READERS;
  /** A model of the same format, which gets the reader's code downloaded. */
  tiny: string;
  url: string;
  triangleCount: number;
}

async function timeLoad({ reader, tiny, url, triangleCount }: Job): Promise<number> {
  await READERS[reader](tiny);
  const startMs = performance.now();
  const found = await READERS[reader](url);
  if (found !== triangleCount) throw new Error(`${reader} found ${found} triangles in ${url}`);
  return performance.now() - startMs;
}

declare global {
  interface Window {
    timeLoad: typeof timeLoad;
  }
}

window.timeLoad = timeLoad;
