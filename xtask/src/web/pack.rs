//! Packs the wasm that goes inside a script. `web/src/three/unpack.ts` undoes it.
//!
//! Instructions repeat far more than their operands do, so gzip does an eighth better on the two apart.

use anyhow::Result;

/// From here on the wasm is mostly text, which stays in order.
const FIRST_SHADER: &[u8] = b"precision highp";

/// What the next byte is taken for. Each of the first four has a stream, and the others go with the instructions.
#[derive(Clone, Copy)]
enum Next {
    Instruction,
    Local,
    Constant,
    Offset,
    Alignment,
    VectorInstruction,
}

/// Gzips four words that say where the streams end, then the streams, and then the rest.
pub fn pack(wasm: &[u8], iteration_count: u64) -> Result<Vec<u8>> {
    let (code, text) = wasm.split_at(wasm.windows(FIRST_SHADER.len()).position(|it| it == FIRST_SHADER).unwrap_or(0));
    let (mut streams, mut next) = ([const { Vec::new() }; 4], Next::Instruction);
    for &byte in code {
        streams[if next as usize > 3 { 0 } else { next as usize }].push(byte);
        next = match (next, byte) {
            (Next::Instruction, 0x20..=0x22) => Next::Local,
            (Next::Instruction, 0x41) => Next::Constant,
            (Next::Instruction, 0x28..=0x3e) | (Next::VectorInstruction, ..0x0c) => Next::Alignment,
            (Next::Instruction, 0xfd) => Next::VectorInstruction,
            (Next::Alignment, _) => Next::Offset,
            (Next::Local | Next::Constant | Next::Offset, 0x80..) => next,
            _ => Next::Instruction,
        };
    }
    let ends = streams.iter().scan(0, |end, stream| {
        *end += stream.len() as u32;
        Some(end.to_le_bytes())
    });
    let parted = [&ends.flatten().collect::<Vec<u8>>()[..], &streams.concat(), text].concat();
    let (options, mut packed) =
        (zopfli::Options { iteration_count: iteration_count.try_into()?, ..Default::default() }, Vec::new());
    zopfli::compress(options, zopfli::Format::Gzip, &parted[..], &mut packed)?;
    Ok(packed)
}
