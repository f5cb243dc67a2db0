// Each way to outline a stage's `outlined` meshes in red, with its cheap defaults; and the same without outlines.

import { Outlines as DreiOutlines } from '@pmndrs/vanilla/core/Outlines.js';
import { Outlines } from 'inkhull/three';
import * as POST from 'postprocessing';
import * as THREE from 'three';
import { OutlineEffect } from 'three/addons/effects/OutlineEffect.js';
import { EffectComposer } from 'three/addons/postprocessing/EffectComposer.js';
import { OutlinePass } from 'three/addons/postprocessing/OutlinePass.js';
import type { Pass } from 'three/addons/postprocessing/Pass.js';
import { RenderPass } from 'three/addons/postprocessing/RenderPass.js';
import { ShaderPass } from 'three/addons/postprocessing/ShaderPass.js';
import { CopyShader } from 'three/addons/shaders/CopyShader.js';
import { babylon, babylonHull, babylonSelection } from './babylon.js';
import { type Drawing, HEIGHT_PX, type Stage, WIDTH_PX } from './stage.js';

const plain = ({ renderer, scene, camera }: Stage): Drawing => ({ render: () => renderer.render(scene, camera) });

function threeComposer({ renderer, scene, camera, setting: { samples } }: Stage, pass: Pass): Drawing {
  const composer = new EffectComposer(renderer, new THREE.WebGLRenderTarget(WIDTH_PX, HEIGHT_PX, { samples }));
  composer.addPass(new RenderPass(scene, camera));
  composer.addPass(pass);
  return { render: () => composer.render() };
}

function pmndrsComposer({ renderer, scene, camera, setting }: Stage, pass: POST.Pass): Drawing {
  const composer = new POST.EffectComposer(renderer, { multisampling: setting.samples });
  renderer.autoClear = false;
  composer.addPass(new POST.RenderPass(scene, camera));
  composer.addPass(pass);
  return { render: () => composer.render() };
}

/** One that cannot draw a stage gives `undefined`. */
export const CONTENDERS = {
  plain,

  async inkhull(stage) {
    const outlines = await Outlines.create();
    stage.scene.add(outlines);
    const style = { width: stage.linePx, color: 'red', ...stage.setting.style };
    if (stage.setting.selects) outlines.set(stage.outlined, { preset: 'selection', hiddenColor: 'red', ...style });
    else outlines.set(stage.root, style);
    return plain(stage);
  },

  'three-effect'({ renderer, scene, camera, linePx }) {
    const defaultThickness = (2 * linePx) / Math.sqrt(WIDTH_PX * HEIGHT_PX);
    const effect = new OutlineEffect(renderer, { defaultThickness, defaultColor: [1, 0, 0] });
    effect.autoClear = true;
    return { render: () => effect.render(scene, camera) };
  },

  'drei-outlines'(stage) {
    for (const mesh of stage.outlined) {
      const color = new THREE.Color('red');
      const outline = DreiOutlines({ color, thickness: stage.linePx, screenspace: true, gl: stage.renderer });
      mesh.add(outline.group);
      outline.generate();
    }
    return plain(stage);
  },

  'three-composer': (stage) => threeComposer(stage, new ShaderPass(CopyShader)),

  'three-pass'(stage) {
    const pass = new OutlinePass(new THREE.Vector2(WIDTH_PX, HEIGHT_PX), stage.scene, stage.camera, stage.outlined);
    Object.assign(pass, { edgeThickness: stage.linePx / 2, edgeStrength: 10 });
    pass.visibleEdgeColor.set('red');
    pass.hiddenEdgeColor.set(stage.setting.selects ? 'red' : 'black');
    return threeComposer(stage, pass);
  },

  'pmndrs-composer': (stage) => pmndrsComposer(stage, new POST.CopyPass()),

  'pmndrs-post'(stage) {
    const effect = new POST.OutlineEffect(stage.scene, stage.camera, { visibleEdgeColor: 0xff0000, edgeStrength: 10 });
    effect.selection.set(stage.outlined);
    return pmndrsComposer(stage, new POST.EffectPass(stage.camera, effect));
  },

  'babylon-plain': (stage) => babylon(stage),
  'babylon-hull': (stage) => babylon(stage, babylonHull),
  'babylon-select': (stage) => babylon(stage, babylonSelection),
} satisfies Record<string, (stage: Stage) => Drawing | Promise<Drawing | undefined>>;

export type Contender = keyof typeof CONTENDERS;

/** The same engine and composer, without outlines. */
export function baselineOf(name: Contender): Contender {
  if (name.startsWith('babylon')) return 'babylon-plain';
  if (name.startsWith('pmndrs')) return 'pmndrs-composer';
  return name === 'three-pass' ? 'three-composer' : 'plain';
}
