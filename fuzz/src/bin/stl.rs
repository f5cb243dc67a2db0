#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| inkhull_fuzz::exercise("model.stl", bytes));
