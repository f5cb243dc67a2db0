// Undoes `xtask/src/web/pack.rs`.

const ROW_BYTES = 257;

/** The wasm, from the base64 of its packed form. */
export async function unpack(packed: string): Promise<Uint8Array<ArrayBuffer>> {
  const gzipped = new Blob([Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0))]);
  const buffer = await new Response(gzipped.stream().pipeThrough(new DecompressionStream('gzip'))).arrayBuffer();
  const [stateCount = 0, ...cursors] = new Uint32Array(buffer, 0, 8);
  const [table, end] = [new Uint8Array(buffer, 32), cursors.at(-1) as number];
  const parted = table.subarray(stateCount * ROW_BYTES);
  const wasm = parted.slice();
  for (let at = 0, row = 0; at < end; at++) {
    const byte = parted[(cursors[table[row + 256] as number] as number)++] as number;
    wasm[at] = byte;
    row = (table[row + byte] as number) * ROW_BYTES;
  }
  return wasm;
}
