// What the host is drawing into, and how to leave it and come back.

import {
  type Camera,
  type Color,
  ColorManagement,
  LinearTransfer,
  type PerspectiveCamera,
  type Scene,
  UnsignedShortType,
  Vector4,
  type WebGLRenderer,
} from 'three';
import type { Stream } from './wasm.js';

/**
 * How the host's fragments get their depth, as a macro of `fragment.glsl`. With a logarithmic buffer they write it
 * themselves, one for all of a pixel's samples, even where the camera is orthographic and there is no logarithm.
 */
export type DepthMode = 'PLAIN_DEPTH' | 'LOG_DEPTH' | 'WRITES_DEPTH';

/** One camera's turn within a call of `renderer.render`. */
export class Host {
  /** In the target's pixels. */
  readonly viewport = new Vector4();
  readonly depthMode: DepthMode;

  constructor(
    readonly renderer: WebGLRenderer,
    readonly scene: Scene,
    readonly camera: Camera,
  ) {
    const gl = renderer.getContext();
    // three.js loses track of an ArrayCamera's viewport when anything draws off screen in between.
    if (camera.viewport) this.viewport.fromArray(gl.getParameter(gl.VIEWPORT));
    else renderer.getCurrentViewport(this.viewport).roundToZero();
    const isPerspective = camera.projectionMatrix.elements[11] === -1;
    const whenLogarithmic = isPerspective ? 'LOG_DEPTH' : 'WRITES_DEPTH';
    this.depthMode = renderer.capabilities.logarithmicDepthBuffer ? whenLogarithmic : 'PLAIN_DEPTH';
  }

  nearAndFar(): [number, number] {
    const { near, far } = this.camera as PerspectiveCamera;
    return [near, far];
  }

  /** Appends the camera and the target, as `read_view` reads them. */
  pushView(stream: Stream): void {
    const { renderer, scene, camera, viewport } = this;
    const target = renderer.getRenderTarget();
    const isXr = target !== null && 'isXRRenderTarget' in target && target.isXRRenderTarget === true;
    const colorSpace = isXr ? target.texture.colorSpace : renderer.outputColorSpace;
    const depthRange = this.depthMode === 'LOG_DEPTH' ? this.nearAndFar() : [];
    stream
      .append(camera.matrixWorldInverse.elements)
      .append(camera.projectionMatrix.elements)
      .push(viewport.z)
      .push(viewport.w)
      .push(renderer.getPixelRatio())
      .push(target ? target.samples > 0 : renderer.getContextAttributes()?.antialias === true)
      .push(!isXr && ((scene.background as Color | null)?.isColor || renderer.getClearAlpha() === 1))
      .push((target !== null && !isXr) || ColorManagement.getTransfer(colorSpace) === LinearTransfer)
      .push(camera.reversedDepth === true)
      .push(target?.depthTexture?.type === UnsignedShortType ? 16 : 24)
      .push(renderer.capabilities.maxTextureSize)
      .push(depthRange.length);
    for (const distance of depthRange) stream.push(distance);
  }

  /** Runs `work`, which may choose other targets, and then puts the host's target and viewport back. */
  offScreen(work: () => void): void {
    const { renderer, camera, viewport } = this;
    const target = renderer.getRenderTarget();
    const [face, level] = [renderer.getActiveCubeFace(), renderer.getActiveMipmapLevel()];
    work();
    renderer.setRenderTarget(target, face, level);
    if (camera.viewport) {
      renderer.state.viewport(viewport);
    } else if (!renderer.getCurrentViewport(new Vector4()).roundToZero().equals(viewport)) {
      // The host set these on the renderer after it chose the target.
      renderer.setViewport(renderer.getViewport(new Vector4()));
      renderer.setScissor(renderer.getScissor(new Vector4()));
      renderer.setScissorTest(renderer.getScissorTest());
    }
  }
}
