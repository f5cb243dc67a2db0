#![no_main]

use std::io::{Cursor, Write};

use zip::write::{SimpleFileOptions, ZipWriter};

// The input is tried as a package, and as the XML inside one: checksums keep mutations of the first from the second.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    inkhull_fuzz::exercise("model.3mf", bytes);
    let mut package = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    package.start_file("3D/3dmodel.model", options).unwrap();
    package.write_all(bytes).unwrap();
    inkhull_fuzz::exercise("model.3mf", package.finish().unwrap().get_ref());
});
