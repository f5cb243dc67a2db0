// Where a model and its side files come from: the network, or files that the page holds.

/** A model's file, and a way to those beside it. */
export interface Source {
  /** For messages. Its extension hints at the format. */
  name: string;
  /** Its bytes, in the pieces that they came in. They go to a worker, and may come back. */
  model: Chunks;
  /** The file at a path from the model's folder; `undefined` if there is none. */
  sideFile(path: string): Promise<Blob | undefined>;
}

export type Chunks = Uint8Array<ArrayBuffer>[];

type OnProgress = (loaded: number, total: number | undefined) => void;

const MAX_BYTES = 2 ** 31;

/** The cause on one line and the remedy on the next, as in Rust's messages. */
export function cannotLoad(name: string, cause: string, help: string): Error {
  return new Error(`cannot load ${JSON.stringify(name)}: ${cause}\n${help}`);
}

const tooLarge = (name: string): Error =>
  cannotLoad(name, 'it is over the limit of 2 GiB', 'simplify the model, or split it');

/** Downloads a model. Its side files are fetched relative to it, each once. */
export async function fromUrl(src: string, signal: AbortSignal, onProgress: OnProgress): Promise<Source> {
  const name = /^data:/i.test(src) ? 'data URL' : src.replace(/[?#].*/s, '');
  const unreachable = (): never => {
    const help = 'check the address and the connection; a server of another origin must allow CORS';
    throw cannotLoad(name, 'the download failed', help);
  };
  const response = await fetch(src, { signal }).catch(unreachable);
  if (!response.ok) {
    throw cannotLoad(name, `the server answered ${response.status} ${response.statusText}`.trim(), 'check the address');
  }
  const model = await download(response, onProgress).catch(unreachable);
  if (!model) throw tooLarge(name);

  const fetchBeside = async (path: string): Promise<Blob | undefined> => {
    // Escaped, no step can be read as a scheme or a query. The reader asks only for paths that the model may read.
    const url = new URL(path.split('/').map(encodeURIComponent).join('/'), response.url);
    const answer = await fetch(url, { signal });
    // The servers of single-page apps answer every address with their page.
    const isPage = answer.headers.get('content-type')?.startsWith('text/html');
    const chunks = answer.ok && !isPage ? await download(answer) : undefined;
    return chunks && new Blob(chunks);
  };
  const fetched = new Map<string, Promise<Blob | undefined>>();
  const sideFile = (path: string): Promise<Blob | undefined> => {
    const file = fetched.get(path) ?? fetchBeside(path).catch(() => undefined);
    fetched.set(path, file);
    return file;
  };
  return { name, model, sideFile };
}

/** The body, unless it is over the limit. */
async function download(response: Response, onProgress?: OnProgress): Promise<Chunks | undefined> {
  const declared = Number(response.headers.get('content-length'));
  const reader = response.body?.getReader();
  const chunks: Chunks = [];
  let loaded = 0;
  while (reader) {
    if (Math.max(loaded, declared) >= MAX_BYTES) return reader.cancel().then(() => undefined);
    const { value } = await reader.read();
    if (!value) break;
    chunks.push(value);
    loaded += value.length;
    // The declared length is that of the compressed body, if the server compresses.
    onProgress?.(loaded, loaded <= declared && !response.headers.has('content-encoding') ? declared : undefined);
  }
  onProgress?.(loaded, loaded);
  return chunks;
}

/** The model at `name` among files that are keyed by path. Letter case is forgiven in side files. */
export async function fromFiles(name: string, files: ReadonlyMap<string, Blob>): Promise<Source> {
  const file = files.get(name);
  if (!file) throw cannotLoad(name, 'there is no such entry in `files`', 'set `src` to one of its keys');
  const model = await download(new Response(file, { headers: { 'content-length': `${file.size}` } })).catch(() => {
    throw cannotLoad(name, 'the file cannot be read', 'it may have changed since it was chosen; choose it again');
  });
  if (!model) throw tooLarge(name);
  const folded = new Map([...files].map(([path, file]) => [path.toLowerCase(), file]));
  const sideFile = async (path: string): Promise<Blob | undefined> => {
    const steps = name.split('/').slice(0, -1);
    for (const step of path.split('/')) {
      if (step === '..') steps.pop();
      else steps.push(step);
    }
    return files.get(steps.join('/')) ?? folded.get(steps.join('/').toLowerCase());
  };
  return { name, model, sideFile };
}
