//! What became of an example.

/// The outcome of checking one example.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// Every statement was read, and nothing that could be checked failed.
    Ok {
        /// No C++ verifier or predicate was left unrun.
        complete: bool,
    },
    /// Wrong in every context that it could stand in.
    Broken,
    /// Neither a pass nor a failure.
    Unchecked { reason: String },
    /// Marked `ignore`.
    Ignored,
}

impl Verdict {
    /// The word used in reports.
    pub fn as_str(&self) -> &'static str {
        match self {
            Verdict::Ok { .. } => "ok",
            Verdict::Broken => "broken",
            Verdict::Unchecked { .. } => "unchecked",
            Verdict::Ignored => "ignored",
        }
    }
}
