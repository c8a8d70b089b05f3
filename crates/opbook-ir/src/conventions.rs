//! What completing and mending an example needs to know of particular dialects.

/// Native code supplies it, so that no other crate need name a dialect.
#[derive(Clone, Copy)]
pub struct Conventions {
    /// An encoding for a tensor of this rank, if the ops in this text need a particular kind.
    pub tensor_encoding: fn(text: &str, rank: usize) -> Option<String>,
    /// The dialect to which an op that once needed no prefix has moved.
    pub former_home: fn(mnemonic: &str) -> Option<&'static str>,
    /// The dialects that the examples of any project use.
    pub core_dialects: &'static [&'static str],
}

impl Default for Conventions {
    fn default() -> Self {
        Conventions { tensor_encoding: |_, _| None, former_home: |_| None, core_dialects: &[] }
    }
}
