//! The hash that the build script files misspellings under.

pub(crate) const COUNT: usize = 1 << 16;

/// FNV-1a, which gives the same on the machine that builds and the one that runs.
pub(crate) fn of(word: &str) -> usize {
    let step = |hash: u32, byte: u8| {
        (hash ^ u32::from(byte.to_ascii_lowercase())).wrapping_mul(0x0100_0193)
    };
    word.bytes().fold(0x811C_9DC5, step) as usize % COUNT
}
