#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| opbook_fuzz::cpp(text));
