// A page with the element on it.

import 'inkhull/viewer';
import { finish } from './gl.js';
import { HEIGHT_PX, LINE_PX, query, turn, type Visit, WIDTH_PX } from './visit.js';

async function visit(): Promise<Visit> {
  const viewer = document.createElement('inkhull-viewer');
  Object.assign(viewer, { src: query.get('src'), backend: query.get('backend'), width: LINE_PX });
  viewer.style.cssText = `position: fixed; inset: 0; width: ${WIDTH_PX}px; height: ${HEIGHT_PX}px`;
  viewer.addEventListener('error', ({ error }) => reportError(error));
  /** Resolves to the next frame's time on the main thread and the GPU. */
  const nextFrame = (): Promise<number> =>
    new Promise((done) => {
      const onFrame = async ({ detail }: CustomEvent<{ mainThreadMs: number }>): Promise<void> => {
        const submittedMs = performance.now();
        const canvas = viewer.shadowRoot?.querySelector('canvas');
        const gl = canvas?.getContext('webgl2');
        if (gl) finish(gl);
        else await canvas?.getContext('webgpu')?.getConfiguration()?.device.queue.onSubmittedWorkDone();
        done(detail.mainThreadMs + performance.now() - submittedMs);
      };
      viewer.addEventListener('frame', onFrame, { once: true });
    });
  document.body.append(viewer);
  await nextFrame();
  const firstFrameMs = performance.now();
  const aim = [viewer.camera?.eye, viewer.camera?.target].join();
  const framesMs = await turn((azimuthDeg) => {
    viewer.orbit = { azimuthDeg };
    return nextFrame();
  });
  return { firstFrameMs, framesMs, aim };
}

window.visit = visit();
