#![no_main]

use hachure::Language;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let language = [Language::Glsl, Language::Essl, Language::Vulkan][bytes.len() % 3];
    _ = hachure_fuzz::translate(bytes, language).map_err(hachure_fuzz::show);
});
