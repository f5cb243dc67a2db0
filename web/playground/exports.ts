// Saves the view as an SVG drawing, or the model with its outline baked in. Nothing is fetched before a click.

import type { InkhullViewer } from '../src/viewer/index.js';
import { byId, saveAs } from './dom.js';
import type { Job, Outcome } from './export-worker.js';

export function offerExports(viewer: InkhullViewer, warn: (message: string) => void): void {
  for (const kind of ['drawing', 'bake'] as const) {
    const button = byId<HTMLButtonElement>(`save-${kind}`);
    button.onclick = async () => {
      const job = jobFor(kind, viewer);
      if (!job) return warn('There is no model on show to save.');
      button.disabled = true;
      const outcome = await inWorker(job);
      button.disabled = false;
      if ('error' in outcome) return warn(outcome.error);
      for (const warning of outcome.warnings) warn(warning);
      save(job, outcome.bytes);
    };
  }
}

function jobFor(kind: Job['kind'], viewer: InkhullViewer): Job | undefined {
  const { src, files, camera, loaded, clientWidth, clientHeight, currentTime } = viewer;
  if (!loaded || !src || !camera) return undefined;
  return {
    kind,
    src,
    files,
    attributes: [...viewer.attributes].flatMap(({ name, value }) => [name, value]),
    sizePx: [clientWidth, clientHeight],
    camera: [...camera.eye, ...camera.target, camera.fovDeg],
    timeS: currentTime,
  };
}

function inWorker(job: Job): Promise<Outcome> {
  const worker = new Worker('export-worker.js', { type: 'module' });
  return new Promise<Outcome>((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = () => resolve({ error: 'cannot start the export\ncheck the connection' });
    worker.postMessage(job);
  }).finally(() => worker.terminate());
}

function save({ kind, src }: Job, bytes: Uint8Array<ArrayBuffer>): void {
  const stem = src.replace(/^.*\/|\.[^.]*$/g, '');
  const [download, type] =
    kind === 'drawing'
      ? [`${stem}.svg`, 'image/svg+xml']
      : [`${stem}-outlined.${/\.vrm$/i.test(src) ? 'vrm' : 'glb'}`, 'application/octet-stream'];
  saveAs(download, new Blob([bytes], { type }));
}
