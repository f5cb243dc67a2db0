// The plan's pipelines as materials. They all share one set of uniforms.

import {
  BackSide,
  CustomBlending,
  DoubleSide,
  FrontSide,
  GLSL3,
  GreaterDepth,
  type IUniform,
  LessDepth,
  LessEqualDepth,
  NoBlending,
  OneFactor,
  OneMinusSrcAlphaFactor,
  RawShaderMaterial,
  type ShaderMaterialParameters,
  ZeroFactor,
} from 'three';
import type { DepthMode } from './host.js';
import type { Engine } from './wasm.js';

// In the order that the core declares them. three.js turns the tests round itself when depth is reversed.
const DEPTH_TESTS: ShaderMaterialParameters[] = [
  { depthFunc: LessDepth },
  { depthFunc: LessEqualDepth },
  { depthFunc: GreaterDepth },
];
const CULLS: ShaderMaterialParameters[] = [{ side: DoubleSide }, { side: FrontSide }, { side: BackSide }];
const OUTPUTS: ShaderMaterialParameters[] = [
  { blending: NoBlending },
  { blending: CustomBlending, blendSrc: OneFactor, blendDst: OneMinusSrcAlphaFactor },
  // three.js has no mask for alpha alone, so blending keeps the target's.
  {
    alphaToCoverage: true,
    blending: CustomBlending,
    blendSrc: OneFactor,
    blendDst: ZeroFactor,
    blendSrcAlpha: ZeroFactor,
    blendDstAlpha: OneFactor,
  },
  { colorWrite: false },
];

export class Materials {
  readonly #engine: Engine;
  readonly #uniforms: Record<string, IUniform> = {};
  readonly #made = new Map<string, RawShaderMaterial>();

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Sets a uniform for the draws that follow. Each must have been set before the first draw that reads it. */
  setUniform(name: string, value: unknown): void {
    this.#uniforms[name] ??= { value };
    this.#uniforms[name].value = value;
  }

  /** The material of a pipeline, made when it is first asked for. */
  get(pipeline: number, depthMode: DepthMode): RawShaderMaterial {
    const key = depthMode + pipeline;
    const material = this.#made.get(key) ?? this.#make(pipeline, depthMode);
    this.#made.set(key, material);
    return material;
  }

  dispose(): void {
    for (const material of this.#made.values()) material.dispose();
    this.#made.clear();
  }

  #make(pipeline: number, depthMode: DepthMode): RawShaderMaterial {
    const [variant, depthTest = 0, writesDepth, output = 0, cull = 0] = this.#engine.state(pipeline);
    return new RawShaderMaterial({
      name: 'inkhull',
      glslVersion: GLSL3,
      vertexShader: this.#engine.shader(pipeline, 0),
      fragmentShader: this.#engine.shader(pipeline, 1),
      defines: { VARIANT: `${variant}u`, [depthMode]: '' },
      uniforms: this.#uniforms,
      depthWrite: writesDepth === 1,
      ...DEPTH_TESTS[depthTest],
      ...CULLS[cull],
      ...OUTPUTS[output],
    });
  }
}
