// Collects the files that the user drops or picks, by their paths. Nothing is read until the model asks for it.

export type Files = Map<string, File>;

/** The files that look like models, the shallowest first; or else any one file, for the element to explain. */
export function modelsAmong(files: Files): string[] {
  const depth = (path: string): number => path.split('/').length;
  const paths = [...files.keys()].sort((a, b) => depth(a) - depth(b) || a.localeCompare(b));
  const models = paths.filter((path) => /(^|\/)[^./][^/]*\.(glb|gltf|vrm|obj|stl|ply|3mf)$/i.test(path));
  return models.length > 0 ? models : paths.slice(0, 1);
}

/** Calls back with what is picked in a file input. */
export function onPick(input: HTMLInputElement, open: (files: Files) => void): void {
  input.onchange = () => {
    open(new Map([...(input.files ?? [])].map((file) => [file.webkitRelativePath || file.name, file])));
    // So that picking the same file again, after an edit, is a change.
    input.value = '';
  };
}

/** Calls back with what is dropped anywhere on the page, and shows a hint while it is held over it. */
export function onDrop(hint: HTMLElement, open: (files: Files) => void): void {
  const accept = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    hint.hidden = false;
  };
  // If the element under the pointer changes just before the drop, only `dragenter` is asked.
  addEventListener('dragenter', accept);
  addEventListener('dragover', accept);
  addEventListener('dragleave', (event) => {
    hint.hidden ||= event.relatedTarget === null;
  });
  addEventListener('drop', async (event) => {
    const items = [...(event.dataTransfer?.items ?? [])].filter((item) => item.kind === 'file');
    hint.hidden = true;
    if (items.length === 0) return;
    event.preventDefault();
    const files: Files = new Map();
    const adding = items.map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry?.isDirectory ? addEntry(entry, files) : file && files.set(file.name, file);
    });
    await Promise.all(adding);
    open(files);
  });
}

/** What cannot be read is left out, and is reported as missing if the model needs it. */
async function addEntry(entry: FileSystemEntry, files: Files): Promise<void> {
  if (entry.isFile) {
    const file = await new Promise<File | undefined>((done) =>
      (entry as FileSystemFileEntry).file(done, () => done(undefined)),
    );
    if (file) files.set(entry.fullPath.slice(1), file);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((done) => reader.readEntries(done, () => done([])));
    if (batch.length === 0) return;
    await Promise.all(batch.map((child) => addEntry(child, files)));
  }
}
