#![no_main]

use hachure::Language;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = hachure_fuzz::translate(bytes, Language::Hlsl).map_err(hachure_fuzz::show);
});
