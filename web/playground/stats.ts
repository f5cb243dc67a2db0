import type { InkhullViewer } from '../src/viewer/index.js';

const PERIOD_MS = 500;

/** Keeps a line of figures about a viewer up to date. */
export function showStats(viewer: InkhullViewer, line: HTMLElement): void {
  let costsMs: number[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  let [startMs, costMs] = [0, 0];
  const report = (): void => {
    const isMoving = costsMs.length > 2;
    costMs = costsMs.sort((a, b) => a - b)[(costsMs.length - 1) >> 1] ?? costMs;
    const figures = [
      `${viewer.triangleCount.toLocaleString('en')} triangles`,
      viewer.activeBackend === 'webgpu' ? 'WebGPU' : 'WebGL2',
      `${costMs.toFixed(1)} ms CPU`,
      isMoving ? `${Math.round((costsMs.length * 1000) / (performance.now() - startMs))} fps` : 'idle',
    ];
    line.textContent = viewer.loaded ? figures.join(' · ') : '';
    timer = costsMs.length > 0 ? setTimeout(report, PERIOD_MS) : undefined;
    [costsMs, startMs] = [[], performance.now()];
  };
  viewer.addEventListener('frame', ({ detail }) => {
    costsMs.push(detail.mainThreadMs);
    if (timer !== undefined) return;
    startMs = performance.now();
    timer = setTimeout(report, PERIOD_MS);
  });
  viewer.addEventListener('error', report);
}
