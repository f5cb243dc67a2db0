// Tells materials whose textures cut holes in a mesh from those that leave it whole, by the rule of `cut_out.rs`.

import { type Material, type Mesh, type MeshBasicMaterial, type Texture, Vector2 } from 'three';

/** A blended surface is where its texture's alpha is this or more. */
export const BLENDED_CUTOFF = 0.5;
/** A blended texel this faint is a hole; one between this and the cutoff may be glass. */
const BLENDED_HOLE_ALPHA = 0.1;
/** Samples at the rim of a solid surface's patch of texture may stray off it. */
const MIN_SHARE_OF_HOLES = 0.01;
const SAMPLES = 4096;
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
  const hole = material.alphaTest > 0 ? material.alphaTest / material.opacity : BLENDED_HOLE_ALPHA;
  const cutsHoles = (texture: Texture | null, slot: number): boolean => {
    const uvs = geometry.attributes[`uv${texture?.channel || ''}`];
    if (!texture?.image || !uvs) return false;
    const texels = read(texture.image as Texels & CanvasImageSource);
    if (!texels) return true;
    if (texture.matrixAutoUpdate) texture.updateMatrix();
    const [triangles, uv] = [Math.floor((geometry.index ?? uvs).count / 3), new Vector2()];
    let holes = 0;
    for (let sample = 0; sample < SAMPLES; sample++) {
      // Steps that spread points evenly over a square, which is then folded into a triangle.
      const [a, b] = [(0.5 + sample * 0.7548777) % 1, (0.5 + sample * 0.5698403) % 1];
      const weights = a + b > 1 ? [1 - a, 1 - b, a + b - 1] : [a, b, 1 - a - b];
      uv.set(0, 0);
      for (const [corner, weight] of weights.entries()) {
        const at = 3 * Math.floor((sample * triangles) / SAMPLES) + corner;
        const vertex = geometry.index?.getX(at) ?? at;
        uv.set(uv.x + uvs.getX(vertex) * weight, uv.y + uvs.getY(vertex) * weight);
      }
      const { x, y } = texture.transformUv(uv).clampScalar(0, 0.9999);
      const texel = Math.floor(y * texels.height) * texels.width + Math.floor(x * texels.width);
      // A map's alpha, or an alpha map's green.
      holes += Number((texels.data[4 * texel + 3 - 2 * slot] as number) < 255 * hole);
    }
    return holes > MIN_SHARE_OF_HOLES * SAMPLES;
  };
  return alphaTextures(material)?.some(cutsHoles) ?? false;
}
