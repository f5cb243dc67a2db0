//! Packs the wasm that goes inside a script. `web/src/three/unpack.ts` undoes it.
//!
//! Instructions repeat far more than their operands do, so gzip does a twelfth better on the two apart.

use anyhow::Result;

/// From here on the wasm is mostly text, which stays in order.
const FIRST_SHADER: &[u8] = b"precision highp";

/// Gzips three words that say where the streams end; the streams of instructions, of locals and of constants; and the rest.
pub fn pack(wasm: &[u8], iteration_count: u64) -> Result<Vec<u8>> {
    let (code, text) = wasm.split_at(wasm.windows(FIRST_SHADER.len()).position(|it| it == FIRST_SHADER).unwrap_or(0));
    let (mut streams, mut stream) = ([const { Vec::new() }; 3], 0);
    for &byte in code {
        streams[stream].push(byte);
        stream = match (stream, byte) {
            (0, 0x20..=0x22) => 1,
            (0, 0x41) => 2,
            (_, 0x80..) => stream,
            _ => 0,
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
