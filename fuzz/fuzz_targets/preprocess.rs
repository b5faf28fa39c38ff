#![no_main]

use hachure::Language;
use hachure_fuzz::{reading, show, source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let language = [Language::Glsl, Language::Essl, Language::Hlsl][bytes.len() % 3];
    _ = hachure::preprocess(&source(bytes, language), &reading()).map(|it| it.warnings.to_string()).map_err(show);
});
