// Starts the workers that read models. One that has done a small job waits a little for the next, as on a page of
// many models: starting takes longer than such a job does.

const IDLE_MS = 3000;
/** A worker's memory never shrinks, so one that has handled more than this ends at once. */
const MAX_KEPT_BYTES = 8e6;

// Bundlers find the file by this exact form.
export const workerUrl = (): URL => new URL('./viewer-worker.js', import.meta.url);

let idle: { worker: Worker; timer: ReturnType<typeof setTimeout> } | undefined;
let relayUrl: string | undefined;

/** A worker with nothing to do. */
export function hire(): Worker {
  const waiting = idle;
  idle = undefined;
  clearTimeout(waiting?.timer);
  if (waiting) return waiting.worker;
  const url = workerUrl();
  if (url.origin === location.origin) return new Worker(url, { type: 'module' });
  // A worker must have the page's origin, but may import from a CDN.
  relayUrl ??= URL.createObjectURL(new Blob([`import ${JSON.stringify(url)}`], { type: 'text/javascript' }));
  return new Worker(relayUrl, { type: 'module' });
}

/** Takes a worker back, once it has handled this many bytes. */
export function release(worker: Worker, byteCount: number): void {
  if (idle || byteCount > MAX_KEPT_BYTES) worker.terminate();
  else idle = { worker, timer: setTimeout(() => hire().terminate(), IDLE_MS) };
}
