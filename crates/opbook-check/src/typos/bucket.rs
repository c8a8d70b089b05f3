//! The hash that the build script files misspellings under.

pub(crate) const COUNT: usize = 1 << 16;
/// The bits of a filter. It is small enough to stay in the cache, and rules out most words.
pub(crate) const FILTER: usize = 1 << 20;

/// FNV-1a, which gives the same on the machine that builds and the one that runs.
pub(crate) fn hash(word: &str) -> usize {
    let step = |hash: u32, byte: u8| {
        (hash ^ u32::from(byte.to_ascii_lowercase())).wrapping_mul(0x0100_0193)
    };
    word.bytes().fold(0x811C_9DC5, step) as usize
}
