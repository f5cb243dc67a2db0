// Undoes `xtask/src/web/pack.rs`.

/** The wasm, from the base64 of its packed form. */
export async function unpack(packed: string): Promise<Uint8Array<ArrayBuffer>> {
  const gzipped = new Blob([Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0))]);
  const buffer = await new Response(gzipped.stream().pipeThrough(new DecompressionStream('gzip'))).arrayBuffer();
  const [locals, constants, end = 0] = new Uint32Array(buffer, 0, 3);
  const [parted, cursors] = [new Uint8Array(buffer, 12), [0, locals, constants] as number[]];
  const wasm = parted.slice();
  for (let at = 0, stream = 0; at < end; at++) {
    const byte = parted[(cursors[stream] as number)++] as number;
    wasm[at] = byte;
    if (byte < 0x80) stream = stream ? 0 : byte === 0x41 ? 2 : Number(byte >= 0x20 && byte <= 0x22);
  }
  return wasm;
}
