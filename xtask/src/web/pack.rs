//! Packs the wasm that goes inside a script. `web/src/three/unpack.ts` undoes it.
//!
//! Instructions repeat far more than their operands do, so gzip does a seventh better with each kind in a stream of its
//! own. A small state machine guesses the kinds. A wrong guess costs only size, and its table travels with the streams.

use anyhow::Result;

/// From here on the wasm is mostly text, which stays in order.
const FIRST_SHADER: &[u8] = b"precision highp";

// What the next byte is taken for.
const INSTRUCTION: u8 = 0;
const LOCAL: u8 = 1;
const CONSTANT: u8 = 2;
const OFFSET: u8 = 3;
const LABEL: u8 = 4;
const ALIGNMENT: u8 = 5;
const VECTOR_INSTRUCTION: u8 = 6;
/// The last byte of a literal; one more is the byte before that, and so on.
const LITERAL: u8 = 7;
const STATE_COUNT: u8 = LITERAL + 16;
const STREAM_COUNT: usize = 6;

fn following(state: u8, byte: u8) -> u8 {
    match (state, byte) {
        (INSTRUCTION, 0x0c | 0x0d) => LABEL,
        (INSTRUCTION, 0x20..=0x22) => LOCAL,
        (INSTRUCTION, 0x28..=0x3e) | (VECTOR_INSTRUCTION, ..0x0c | 0x54..=0x5d) => ALIGNMENT,
        (INSTRUCTION, 0x41 | 0x42) => CONSTANT,
        (INSTRUCTION, 0x43) => LITERAL + 3,
        (INSTRUCTION, 0xfd) => VECTOR_INSTRUCTION,
        (VECTOR_INSTRUCTION, 0x0c | 0x0d) => LITERAL + 15,
        (VECTOR_INSTRUCTION, 0x15..=0x22) => LITERAL,
        (ALIGNMENT, _) => OFFSET,
        (LOCAL..=LABEL, 0x80..) => state,
        _ if state > LITERAL => state - 1,
        _ => INSTRUCTION,
    }
}

fn stream_of(state: u8) -> u8 {
    match state {
        ALIGNMENT | VECTOR_INSTRUCTION => INSTRUCTION,
        _ => state.min(STREAM_COUNT as u8 - 1),
    }
}

/// Gzips eight words: the number of states, and where each stream starts and the last ends. Then for each state, the
/// one that follows each byte, and its stream. Then the streams, and the rest.
pub fn pack(wasm: &[u8], iteration_count: u64) -> Result<Vec<u8>> {
    let (code, text) = wasm.split_at(wasm.windows(FIRST_SHADER.len()).position(|it| it == FIRST_SHADER).unwrap_or(0));
    let (mut streams, mut state) = ([const { Vec::new() }; STREAM_COUNT], INSTRUCTION);
    for &byte in code {
        streams[usize::from(stream_of(state))].push(byte);
        state = following(state, byte);
    }
    let starts = (0..=STREAM_COUNT).map(|count| streams[..count].iter().map(Vec::len).sum::<usize>() as u32);
    let words = [STATE_COUNT.into()].into_iter().chain(starts).flat_map(u32::to_le_bytes);
    let row = |state| (0..=u8::MAX).map(move |byte| following(state, byte)).chain([stream_of(state)]);
    let head: Vec<u8> = words.chain((0..STATE_COUNT).flat_map(row)).collect();
    let parted = [&head[..], &streams.concat(), text].concat();
    let (options, mut packed) =
        (zopfli::Options { iteration_count: iteration_count.try_into()?, ..Default::default() }, Vec::new());
    zopfli::compress(options, zopfli::Format::Gzip, &parted[..], &mut packed)?;
    Ok(packed)
}
