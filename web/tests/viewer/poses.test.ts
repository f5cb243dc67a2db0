// Outlines follow skins, morph targets and the choice of nodes, in the command's pictures and in the element's.

import { BoxGeometry, type BufferGeometry, PerspectiveCamera, Triangle, Vector3 } from 'three';
import type { InkhullViewer } from '../../src/viewer/index.js';
import { expect, Picture, test } from '../harness/index.js';
import { exactCover, FINE, marginFor, score } from '../three/oracle.js';
import {
  type Attributes,
  expectShows,
  HEIGHT_PX,
  load,
  native,
  openViewer,
  STILL_LIFE,
  serve,
  set,
  WIDTH_PX,
} from './support.js';

const LINE_PX = 5;
const [EYE, FOV_DEG] = [new Vector3(4, 3, 9), 30];
/** Halfway through the clip. */
const [BEND_RAD, MORPH_WEIGHT] = [0.8, 0.5];

interface Shape {
  geometry: BufferGeometry;
  node: object;
  /** Further attributes, and a morph target's, for a vertex. */
  attributes?: Record<string, (rest: Vector3) => number[]>;
  target?: (rest: Vector3) => Vector3;
  /** Where the pose takes a vertex, worked out apart from the file. */
  posed(rest: Vector3): Vector3;
}

const pull = ({ y }: Vector3): number => Math.min(Math.max(y + 0.5, 0), 1);
const flare = ({ x, y, z }: Vector3): Vector3 => new Vector3(x, 0.5, z).multiplyScalar(y > 0 ? 1.6 : 0);

const BAR: Shape = {
  geometry: new BoxGeometry(0.6, 3, 0.6, 1, 6, 1),
  node: { skin: 0 },
  attributes: { JOINTS_0: () => [0, 1, 0, 0], WEIGHTS_0: (rest) => [1 - pull(rest), pull(rest), 0, 0] },
  posed: (rest) => rest.clone().lerp(rest.clone().applyAxisAngle(new Vector3(0, 0, 1), BEND_RAD), pull(rest)),
};
const MORPHING_CUBE: Shape = {
  geometry: new BoxGeometry(1.5, 1.5, 1.5),
  node: {},
  target: flare,
  posed: (rest) => rest.clone().addScaledVector(flare(rest), MORPH_WEIGHT),
};
const STILL_CUBE: Shape = {
  geometry: new BoxGeometry(),
  node: { translation: [1.6, -0.4, 0] },
  posed: (rest) => rest.clone().add(new Vector3(1.6, -0.4, 0)),
};

function verticesOf({ geometry }: Shape, name = 'position'): Vector3[] {
  const attribute = geometry.getAttribute(name);
  return Array.from({ length: attribute.count }, (_, at) => new Vector3().fromBufferAttribute(attribute, at));
}

/** Nodes 0 and 1 are the bones. The clip, of 2 s, turns the second and raises each morph target. */
function gltf(shapes: Shape[]): string {
  const [accessors, bufferViews, buffers]: object[][] = [[], [], []];
  const accessor = (rows: number[][], Type: typeof Float32Array | typeof Uint16Array = Float32Array): number => {
    const [bytes, at = 0, width] = [Buffer.from(new Type(rows.flat()).buffer), buffers?.length, rows[0]?.length];
    buffers?.push({ uri: `data:;base64,${bytes.toString('base64')}`, byteLength: bytes.length });
    bufferViews?.push({ buffer: at, byteLength: bytes.length });
    const [componentType, type] = [Type === Float32Array ? 5126 : 5123, width === 1 ? 'SCALAR' : `VEC${width}`];
    accessors?.push({ bufferView: at, componentType, type, count: rows.length });
    return at;
  };
  const vectors = (values: Vector3[]): number => accessor(values.map((value) => value.toArray()));
  const meshes = shapes.map((shape) => {
    const rest = verticesOf(shape);
    const further = Object.entries(shape.attributes ?? {}).map(([name, row]) => [
      name,
      accessor(rest.map(row), name === 'JOINTS_0' ? Uint16Array : Float32Array),
    ]);
    const attributes = {
      POSITION: vectors(rest),
      NORMAL: vectors(verticesOf(shape, 'normal')),
      ...Object.fromEntries(further),
    };
    const indices = accessor(
      [...(shape.geometry.index?.array ?? [])].map((vertex) => [vertex]),
      Uint16Array,
    );
    const targets = shape.target && [{ POSITION: vectors(rest.map(shape.target)) }];
    return { primitives: [{ attributes, indices, targets, material: 0 }] };
  });
  const turns = [0, BEND_RAD].map((halfRad) => [0, 0, Math.sin(halfRad), Math.cos(halfRad)]);
  const samplers = [turns, [[0], [2 * MORPH_WEIGHT]]].map((keys) => ({
    input: accessor([[0], [2]]),
    output: accessor(keys),
  }));
  const morphs = shapes.flatMap(({ target }, at) =>
    target ? [{ sampler: 1, target: { node: at + 2, path: 'weights' } }] : [],
  );
  return JSON.stringify({
    asset: { version: '2.0' },
    nodes: [{ children: [1] }, {}, ...shapes.map(({ node }, mesh) => ({ mesh, ...node }))],
    skins: [{ joints: [0, 1] }],
    animations: [{ samplers, channels: [{ sampler: 0, target: { node: 1, path: 'rotation' } }, ...morphs] }],
    materials: [{}],
    ...{ meshes, accessors, bufferViews, buffers },
  });
}

/** The posed triangles, filled in point by point, as the fine picture that `exactCover` takes. */
function silhouette(shapes: Shape[]): Uint8Array {
  const camera = new PerspectiveCamera(FOV_DEG, WIDTH_PX / HEIGHT_PX);
  camera.position.copy(EYE);
  camera.lookAt(0, 0, 0);
  camera.updateMatrixWorld();
  const [width = 0, height = 0] = [WIDTH_PX, HEIGHT_PX].map((side) => (side + 2 * marginFor(LINE_PX)) * FINE);
  const scale = new Vector3(WIDTH_PX, -HEIGHT_PX, 0).multiplyScalar(FINE / 2);
  const [middle, point, rgba] = [
    new Vector3(width - 1, height - 1, 0).divideScalar(2),
    new Vector3(),
    new Uint8Array(width * height * 4),
  ];
  for (const shape of shapes) {
    const seen = verticesOf(shape).map((rest) => shape.posed(rest).project(camera).multiply(scale).add(middle));
    const corners = [...(shape.geometry.index?.array ?? [])].map((vertex) => seen[vertex] as Vector3);
    for (let first = 0; first < corners.length; first += 3) {
      const face = new Triangle().setFromPointsAndIndices(corners, first, first + 1, first + 2);
      const [low, high] = [face.a.clone().min(face.b).min(face.c).ceil(), face.a.clone().max(face.b).max(face.c)];
      for (let y = low.y; y <= high.y; y++) {
        for (let x = low.x; x <= high.x; x++)
          if (face.containsPoint(point.set(x, y, 0))) rgba[4 * (y * width + x) + 1] = 255;
      }
    }
  }
  return rgba;
}

const SCENES = {
  'a bent bar': [BAR],
  'a morphing cube': [MORPHING_CUBE],
  'a skin beside a still mesh': [BAR, STILL_CUBE],
};

for (const [name, shapes] of Object.entries(SCENES)) {
  test(`the line follows ${name}, uncracked`, async ({ page }) => {
    const files = { 'a.gltf': gltf(shapes) };
    const exact = exactCover(silhouette(shapes), WIDTH_PX, HEIGHT_PX, LINE_PX);
    const look: Attributes = { width: `${LINE_PX}`, color: 'red', background: 'black', shading: 'unlit', time: '1' };
    const flags = { ...look, eye: EYE.toArray().join(), target: '0,0,0', fov: `${FOV_DEG}` };
    await serve(page, files);
    const pictures = {
      element: await Picture.screenshot(await openViewer(page, { src: '/models/a.gltf', ...flags })),
      command: native('a.gltf', flags, files),
    };
    for (const [drawer, { data }] of Object.entries(pictures)) {
      const { error, wrongPx } = score(data, exact);
      expect.soft(error, drawer).toBeLessThan(0.025);
      expect.soft(wrongPx, drawer).toBe(0);
    }
    // These widths are not exact, but a crack or a line at rest would leave whole pixels wrong.
    for (const method of ['hull', 'halo', 'flood']) {
      expect.soft(score(native('a.gltf', { ...flags, method }, files).data, exact).wrongPx, method).toBe(0);
    }
  });
}

test('nodes, and the objects of an OBJ file, are hidden or shown alone', async ({ page, complaints }) => {
  const vertices = 'v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 2 0 0\n';
  const files = { 'a.obj': `${vertices}o Left, upper\nf 1 3 4\no Middle\nf 1 2 3\no Right\nf 2 5 3\n` };
  await serve(page, files);
  const viewer = await openViewer(page, { src: STILL_LIFE, hide: 'Ring', clip: 'Lap', time: '1' });
  await expectShows(viewer, native(STILL_LIFE, { hide: 'Ring', clip: 'Lap', time: '1' }));
  await set(viewer, { only: 'Cone, Ring', clip: null, time: null });
  await expectShows(viewer, native(STILL_LIFE, { only: 'Cone' }));

  await set(viewer, { hide: null, only: null });
  expect(await load(viewer, '/models/a.obj')).toBe('load');
  expect(await viewer.evaluate(({ nodes }: InkhullViewer) => nodes)).toEqual(['a', 'Left, upper', 'Middle', 'Right']);
  await set(viewer, { hide: encodeURIComponent('Left, upper') });
  await expectShows(viewer, native('a.obj', { hide: 'Left, upper' }, files));
  await set(viewer, { hide: 'Lid' });
  await expectShows(viewer, native('a.obj', {}, files));
  expect(complaints.splice(0)).toEqual([expect.stringMatching(/no node "Lid".*"Middle"/)]);
});
