// Undoes `xtask/src/web/pack.rs`.

const [INSTRUCTION, LOCAL, CONSTANT, OFFSET, ALIGNMENT, VECTOR_INSTRUCTION] = [0, 1, 2, 3, 4, 5];

function following(kind: number, byte: number): number {
  if (kind === ALIGNMENT) return OFFSET;
  if (kind === VECTOR_INSTRUCTION) return byte < 0x0c ? ALIGNMENT : INSTRUCTION;
  if (kind !== INSTRUCTION) return byte < 0x80 ? INSTRUCTION : kind;
  if (byte >= 0x20 && byte <= 0x22) return LOCAL;
  if (byte >= 0x28 && byte <= 0x3e) return ALIGNMENT;
  return byte === 0x41 ? CONSTANT : byte === 0xfd ? VECTOR_INSTRUCTION : INSTRUCTION;
}

/** The wasm, from the base64 of its packed form. */
export async function unpack(packed: string): Promise<Uint8Array<ArrayBuffer>> {
  const gzipped = new Blob([Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0))]);
  const buffer = await new Response(gzipped.stream().pipeThrough(new DecompressionStream('gzip'))).arrayBuffer();
  const ends = new Uint32Array(buffer, 0, 4);
  const [parted, cursors] = [new Uint8Array(buffer, 16), [0, ...ends]];
  const wasm = parted.slice();
  for (let at = 0, next = INSTRUCTION; at < (ends[3] as number); at++) {
    const byte = parted[(cursors[next > OFFSET ? INSTRUCTION : next] as number)++] as number;
    wasm[at] = byte;
    next = following(next, byte);
  }
  return wasm;
}
