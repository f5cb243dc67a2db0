// Reads the textures that may cut holes in a mesh, for the core to judge.

import { type Material, type Mesh, type MeshBasicMaterial, type Texture, Vector2 } from 'three';
import { has_holes } from './wasm.js';

const READ_PX = 256;

interface Texels {
  readonly data: ArrayLike<number>;
  readonly width: number;
  readonly height: number;
}

const texelsOf = new WeakMap<object, Texels>();

/** The textures that have a say in a material's alpha. */
export function alphaTextures(material: Material): [map: Texture | null, alphaMap: Texture | null] | undefined {
  const { map, alphaMap, alphaTest, transparent, alphaHash, alphaToCoverage } = material as MeshBasicMaterial;
  if (!(map || alphaMap) || !(alphaTest > 0 || transparent || alphaHash || alphaToCoverage)) return undefined;
  return [map, alphaMap];
}

/** Whether a texture's alpha fades the material, where a test would cut it. */
export function blendsTexture(material: Material): boolean {
  return alphaTextures(material) !== undefined && (material.transparent || material.alphaTest === 0);
}

/** RGBA bytes; none if they cannot be read, as those of a compressed texture or a render target cannot. */
function read(image: Texels & CanvasImageSource): Texels | undefined {
  if (image.data)
    return image.data.length === 4 * image.width * image.height && image.data instanceof Uint8Array ? image : undefined;
  try {
    const canvas = new OffscreenCanvas(READ_PX, READ_PX).getContext('2d') as OffscreenCanvasRenderingContext2D;
    if (!texelsOf.has(image)) {
      canvas.drawImage(image, 0, 0, READ_PX, READ_PX);
      texelsOf.set(image, canvas.getImageData(0, 0, READ_PX, READ_PX));
    }
  } catch {}
  return texelsOf.get(image);
}

/** Whether a material's textures cut holes in a mesh. One that cannot be read counts as doing so. */
export function hasHoles({ geometry }: Mesh, material: Material): boolean {
  const cutsHoles = (texture: Texture | null, slot: number): boolean => {
    const uvs = geometry.attributes[`uv${texture?.channel || ''}`];
    if (!texture?.image || !uvs) return false;
    const texels = read(texture.image as Texels & CanvasImageSource);
    if (!texels) return true;
    if (texture.matrixAutoUpdate) texture.updateMatrix();
    const uv = new Vector2();
    const alphaAt = (triangle: number, ...weights: number[]): number => {
      uv.set(0, 0);
      for (const [corner, weight] of weights.entries()) {
        const vertex = geometry.index?.getX(3 * triangle + corner) ?? 3 * triangle + corner;
        uv.set(uv.x + uvs.getX(vertex) * weight, uv.y + uvs.getY(vertex) * weight);
      }
      const { x, y } = texture.transformUv(uv).clampScalar(0, 0.9999);
      const texel = Math.floor(y * texels.height) * texels.width + Math.floor(x * texels.width);
      // A map's alpha, or an alpha map's green.
      return (texels.data[4 * texel + 3 - 2 * slot] as number) / 255;
    };
    return has_holes({ alphaAt }, (geometry.index ?? uvs).count / 3, material.alphaTest / material.opacity);
  };
  return alphaTextures(material)?.some(cutsHoles) ?? false;
}
