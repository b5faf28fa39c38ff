#![no_main]

use hachure::{SourceFile, build::Build};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = Build::from_manifest_text(&SourceFile::decode("hachure.toml", bytes)).map_err(hachure_fuzz::show);
});

hachure_fuzz::mutate_with!(include_str!("../words/manifest.txt"));
