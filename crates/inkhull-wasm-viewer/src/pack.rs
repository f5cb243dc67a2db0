//! Hands a scene from a worker's wasm to JavaScript, with one copy of its long lists.

use std::io::{self, BufWriter, Write};

use wasm_bindgen::prelude::*;

use crate::loader::Loader;

#[wasm_bindgen]
impl Loader {
    /// Hands over the loaded scene in pieces, for `View.unpack` in another wasm file of the same release.
    ///
    /// # Errors
    /// If the scene cannot be serialized.
    pub fn pack(&self, sink: Sink) -> Result<(), JsError> {
        Ok(postcard::to_io(&self.scene, BufWriter::new(sink))?.flush()?)
    }
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ copy(bytes: Uint8Array): void }")]
    pub type Sink;

    #[wasm_bindgen(method)]
    fn copy(this: &Sink, bytes: &[u8]);
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.copy(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
