#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus { hachure_fuzz::translate(bytes, "input.glsl") });

hachure_fuzz::mutate_with!(include_str!("../words/common.txt"), include_str!("../words/glsl.txt"));
