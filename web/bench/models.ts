// One torus knot, of any size, in every format.

import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Accessor, Document, NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS, EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { MeshoptEncoder } from 'meshoptimizer';
import { PNG } from 'pngjs';
import { TorusKnotGeometry } from 'three';
import { zipSync } from 'three/addons/libs/fflate.module.js';

interface Knot {
  positions: Float32Array<ArrayBuffer>;
  normals: Float32Array<ArrayBuffer>;
  uvs: Float32Array<ArrayBuffer>;
  indices: Uint32Array<ArrayBuffer>;
}

function knot(triangleCount: number): Knot {
  // The most steps round the tube that divide the count and leave the quads about square.
  let around = Math.ceil(Math.sqrt(triangleCount / 16));
  while (triangleCount % (2 * around)) around--;
  const { attributes, index } = new TorusKnotGeometry(1, 0.35, triangleCount / 2 / around, around);
  const floats = (name: string): Float32Array<ArrayBuffer> => new Float32Array(attributes[name]?.array ?? []);
  const indices = new Uint32Array(index?.array ?? []);
  return { positions: floats('position'), normals: floats('normal'), uvs: floats('uv'), indices };
}

/** The text that `line` makes of each `width` values. */
function lines(values: Float32Array | Uint32Array, width: number, line: (row: number[]) => string): string {
  const row = (_: unknown, index: number): string => line([...values.subarray(index * width, (index + 1) * width)]);
  return Array.from({ length: values.length / width }, row).join('');
}

const decimals = (row: Iterable<number>): string => [...row].map((value) => value.toFixed(6)).join(' ');
const point = ({ positions }: Knot, vertex: number): Float32Array => positions.subarray(vertex * 3, vertex * 3 + 3);
const bytesOf = (values: ArrayBufferView): Buffer => Buffer.from(values.buffer, values.byteOffset, values.byteLength);

function obj({ positions, indices }: Knot): string {
  const faces = lines(indices, 3, (row) => `f ${row.map((vertex) => vertex + 1).join(' ')}\n`);
  return lines(positions, 3, (row) => `v ${decimals(row)}\n`) + faces;
}

function texturedObj({ positions, normals, uvs, indices }: Knot, folder: string): string {
  const image = new PNG({ width: 1024, height: 1024 });
  image.data.set(image.data.map((_, index) => (index % 4 === 3 ? 255 : (index >> 4) ^ (index >> 14))));
  writeFileSync(join(folder, 'knot.png'), PNG.sync.write(image));
  writeFileSync(join(folder, 'knot.mtl'), 'newmtl knot\nmap_Kd knot.png\n');
  const corner = (vertex: number): string => `${vertex + 1}/${vertex + 1}/${vertex + 1}`;
  return [
    'mtllib knot.mtl\nusemtl knot\n',
    lines(positions, 3, (row) => `v ${decimals(row)}\n`),
    lines(uvs, 2, (row) => `vt ${decimals(row)}\n`),
    lines(normals, 3, (row) => `vn ${decimals(row)}\n`),
    lines(indices, 3, (row) => `f ${row.map(corner).join(' ')}\n`),
  ].join('');
}

function textStl(mesh: Knot): string {
  const facet = (row: number[]): string => {
    const normal = decimals(mesh.normals.subarray((row[0] ?? 0) * 3).subarray(0, 3));
    const vertices = row.map((vertex) => `vertex ${decimals(point(mesh, vertex))}\n`).join('');
    return `facet normal ${normal}\nouter loop\n${vertices}endloop\nendfacet\n`;
  };
  return `solid knot\n${lines(mesh.indices, 3, facet)}endsolid knot\n`;
}

function stl({ positions, indices }: Knot): Buffer {
  const file = Buffer.alloc(84 + (indices.length / 3) * 50);
  file.writeUInt32LE(indices.length / 3, 80);
  for (const [corner, vertex] of indices.entries()) {
    const start = 96 + Math.floor(corner / 3) * 50 + (corner % 3) * 12;
    for (let axis = 0; axis < 3; axis++) file.writeFloatLE(positions[vertex * 3 + axis] ?? 0, start + axis * 4);
  }
  return file;
}

function plyHeader({ positions, indices }: Knot, encoding: string): string {
  const vertices = `element vertex ${positions.length / 3}\nproperty float x\nproperty float y\nproperty float z`;
  const faces = `element face ${indices.length / 3}\nproperty list uchar int vertex_indices`;
  return `ply\nformat ${encoding} 1.0\n${vertices}\n${faces}\nend_header\n`;
}

function textPly(mesh: Knot): string {
  const faces = lines(mesh.indices, 3, (row) => `3 ${row.join(' ')}\n`);
  return plyHeader(mesh, 'ascii') + lines(mesh.positions, 3, (row) => `${decimals(row)}\n`) + faces;
}

function ply(mesh: Knot): Buffer {
  const faces = Buffer.alloc((mesh.indices.length / 3) * 13, 3);
  for (const [corner, vertex] of mesh.indices.entries())
    faces.writeUInt32LE(vertex, Math.floor(corner / 3) + 1 + corner * 4);
  return Buffer.concat([Buffer.from(plyHeader(mesh, 'binary_little_endian')), bytesOf(mesh.positions), faces]);
}

function threeMf({ positions, indices }: Knot): Uint8Array {
  const vertices = lines(positions, 3, (row) => {
    const [x, y, z] = decimals(row).split(' ');
    return `<vertex x="${x}" y="${y}" z="${z}"/>\n`;
  });
  const triangles = lines(indices, 3, ([a, b, c]) => `<triangle v1="${a}" v2="${b}" v3="${c}"/>\n`);
  const mesh = `<mesh><vertices>${vertices}</vertices><triangles>${triangles}</triangles></mesh>`;
  const model = `<model><resources><object id="1">${mesh}</object></resources><build><item objectid="1"/></build></model>`;
  const type = 'http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel';
  const relationships = `<Relationships><Relationship Target="/3D/3dmodel.model" Id="a" Type="${type}"/></Relationships>`;
  return zipSync({ '_rels/.rels': Buffer.from(relationships), '3D/3dmodel.model': Buffer.from(model) });
}

async function glb(
  mesh: Knot,
  codec?: typeof KHRDracoMeshCompression | typeof EXTMeshoptCompression,
): Promise<Uint8Array> {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type: 'SCALAR' | 'VEC3', values: Knot['positions' | 'indices']): Accessor =>
    document.createAccessor().setType(type).setArray(values).setBuffer(buffer);
  const primitive = document.createPrimitive().setIndices(accessor('SCALAR', mesh.indices));
  primitive.setAttribute('POSITION', accessor('VEC3', mesh.positions));
  primitive.setAttribute('NORMAL', accessor('VEC3', mesh.normals));
  document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
  if (codec) document.createExtension<KHRDracoMeshCompression | EXTMeshoptCompression>(codec).setRequired(true);
  await MeshoptEncoder.ready;
  const encoders = { 'draco3d.encoder': await draco.createEncoderModule(), 'meshopt.encoder': MeshoptEncoder };
  return new NodeIO().registerExtensions(ALL_EXTENSIONS).registerDependencies(encoders).writeBinary(document);
}

/** Each name starts with the format's extension. */
export const FORMATS: Record<string, (mesh: Knot, folder: string) => string | Uint8Array | Promise<Uint8Array>> = {
  obj,
  'obj-textured': texturedObj,
  'stl-text': textStl,
  stl,
  'ply-text': textPly,
  ply,
  '3mf': threeMf,
  glb: (mesh) => glb(mesh),
  'glb-draco': (mesh) => glb(mesh, KHRDracoMeshCompression),
  'glb-meshopt': (mesh) => glb(mesh, EXTMeshoptCompression),
};

/** Writes a model into `folder`, unless it is there, and returns its path. */
export async function writeModel(folder: string, format: string, triangleCount: number): Promise<string> {
  const write = FORMATS[format];
  if (!write) throw new Error(`there is no format ${format}; there are ${Object.keys(FORMATS).join(', ')}`);
  const path = join(folder, `${format}-${triangleCount}.${format.slice(0, 3)}`);
  if (!existsSync(path)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(`${path}.part`, await write(knot(triangleCount), folder));
    renameSync(`${path}.part`, path);
  }
  return path;
}
