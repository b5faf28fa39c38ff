#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| hachure_fuzz::preprocess(bytes));

hachure_fuzz::mutate_with!(include_str!("../words/preprocess.txt"));
