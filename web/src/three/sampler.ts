// Draws the host's own objects into the layer of flooded shapes, where only their materials know what shows.
//
// Each material gets a stand-in that inherits from it, and wraps the `main` of its shaders.

import {
  type BatchedMesh,
  GLSL3,
  type IUniform,
  LessEqualDepth,
  type Material,
  type Mesh,
  NoBlending,
  type WebGLProgramParametersWithUniforms,
  type WebGLRenderer,
} from 'three';
import { blendsTexture } from './holes.js';
import type { Host } from './host.js';
import { blended_cutoff } from './wasm.js';

/** A mesh, and the instances of it from `first` up to `end`. */
export type Sampled = [mesh: Mesh, first: number, end: number];

const wrap = (shader: string, varying: 'in' | 'out', rest: string): string =>
  `#define varying ${varying}
#define texture2D texture
#define main inkhull_main
${shader}
#undef main
${varying} highp float inkhull_away;${rest}`;

const VERTEX = `uniform highp vec4 inkhull_shapes_from_clip,inkhull_away_from_clip;uniform highp ivec2 inkhull_instances;
void main(){inkhull_main();vec4 p=gl_Position;inkhull_away=dot(inkhull_away_from_clip,vec4(p.zw,1,0));
p.xy=p.xy*inkhull_shapes_from_clip.xy+inkhull_shapes_from_clip.zw*p.w;
gl_Position=gl_InstanceID<inkhull_instances.x||gl_InstanceID>=inkhull_instances.y?vec4(2,2,2,1):p;}`;
const FRAGMENT = `uniform highp uint inkhull_label;uniform highp float inkhull_cutoff;layout(location=0) out highp uvec2 inkhull_sample;
void main(){inkhull_main();if(pc_fragColor.a<inkhull_cutoff)discard;inkhull_sample=uvec2(inkhull_label,floatBitsToUint(inkhull_away));}`;
const OWN_OUTPUT = /(?:layout\s*\([^)]*\)\s*)?\bout\s+(?:\w+\s+)?vec4\s+(\w+)\s*;/;

/** three.js numbers its materials upward from 0, and -1 is none. */
let lastId = -1;

/**
 * Hosts often keep the uniforms that their `onBeforeCompile` last made, to animate them. So those that it makes for a
 * stand-in pass their values to and from the ones that the host's own program reads.
 */
function share(uniform: IUniform, hostsOwn: () => IUniform | undefined): void {
  const kept = { value: uniform.value };
  const holder = (): IUniform => (hostsOwn() === uniform ? undefined : hostsOwn()) ?? kept;
  if (hostsOwn() === uniform) return;
  Object.defineProperty(uniform, 'value', {
    get: () => holder().value,
    set: (value) => {
      holder().value = kept.value = value;
    },
  });
}

export class Sampler {
  readonly #standIns = new Map<Material, { standIn: Material; isUsed: boolean }>();
  readonly #uniforms = {
    inkhull_shapes_from_clip: { value: new Float32Array(4) },
    inkhull_away_from_clip: { value: [0, 0, 0, 0] },
    inkhull_instances: { value: [0, 0] },
    inkhull_label: { value: 0 },
    inkhull_cutoff: { value: 0 },
  };

  draw({ renderer, scene, camera }: Host, [mesh, ...instances]: Sampled, label: number, place: Float32Array): void {
    const { geometry, material } = mesh;
    const uniforms = this.#uniforms;
    const { 10: scale = 1, 11: perspective, 14: offset = 0 } = camera.projectionMatrix.elements;
    uniforms.inkhull_away_from_clip.value = perspective ? [0, 1, 0, 0] : [-1 / scale, 0, offset / scale, 0];
    uniforms.inkhull_shapes_from_clip.value.set(place);
    uniforms.inkhull_instances.value = instances;
    uniforms.inkhull_label.value = label;
    // A transparent object has not had its turn yet.
    mesh.modelViewMatrix.multiplyMatrices(camera.matrixWorldInverse, mesh.matrixWorld);
    mesh.normalMatrix.getNormalMatrix(mesh.modelViewMatrix);

    for (const group of Array.isArray(material) ? geometry.groups : [null]) {
      const drawnWith = Array.isArray(material) ? material[group?.materialIndex ?? 0] : material;
      if (!drawnWith?.visible) continue;
      if ((mesh as BatchedMesh).isBatchedMesh && drawnWith.transparent) {
        mesh.onBeforeRender(renderer, scene, camera, geometry, drawnWith, group as never);
      }
      uniforms.inkhull_cutoff.value = blendsTexture(drawnWith) ? blended_cutoff() * drawnWith.opacity : -1;
      // Or three.js would not upload the uniforms again for a material that it has just drawn with.
      renderer.state.useProgram(null as never);
      renderer.renderBufferDirect(camera, scene, geometry, this.#standIn(drawnWith), mesh, group as never);
    }
  }

  /** Frees the stand-ins that have not been drawn with since the last call. */
  freeIdle(): void {
    for (const [material, entry] of this.#standIns) {
      if (!entry.isUsed) {
        entry.standIn.dispose();
        this.#standIns.delete(material);
      }
      entry.isUsed = false;
    }
  }

  dispose(): void {
    for (const { standIn } of this.#standIns.values()) standIn.dispose();
  }

  #standIn(material: Material): Material {
    const standIn =
      this.#standIns.get(material)?.standIn ??
      Object.assign(Object.create(material, { id: { value: --lastId } }) as Material, {
        _listeners: undefined,
        glslVersion: GLSL3,
        blending: NoBlending,
        depthFunc: LessEqualDepth,
        depthTest: true,
        depthWrite: true,
        colorWrite: true,
        alphaHash: false,
        alphaToCoverage: false,
        stencilWrite: false,
        customProgramCacheKey: () => `inkhull${material.customProgramCacheKey()}`,
        onBeforeCompile: (shader: WebGLProgramParametersWithUniforms, renderer: WebGLRenderer) =>
          this.#wrap(material, shader, renderer),
      });
    this.#standIns.set(material, { standIn, isUsed: true });
    return standIn;
  }

  #wrap(material: Material, shader: WebGLProgramParametersWithUniforms, renderer: WebGLRenderer): void {
    const before = { ...shader.uniforms };
    material.onBeforeCompile(shader, renderer);
    for (const [name, uniform] of Object.entries(shader.uniforms)) {
      const hostsOwn = (): IUniform | undefined =>
        (renderer.properties.get(material) as Partial<typeof shader>).uniforms?.[name];
      if (uniform !== before[name]) share(uniform, hostsOwn);
    }
    shader.uniforms = Object.assign(Object.create(shader.uniforms), this.#uniforms);
    shader.vertexShader = wrap(`#define attribute in\n${shader.vertexShader}`, 'out', VERTEX);
    const fragment = shader.fragmentShader.replace(OWN_OUTPUT, '\n#define $1 pc_fragColor\n');
    shader.fragmentShader = wrap(
      `highp vec4 pc_fragColor;\n#define gl_FragColor pc_fragColor\n${fragment}`,
      'in',
      FRAGMENT,
    );
  }
}
