//! Completes the MLIR fragments in documentation, and has them judged.
//!
//! Hand all the [`Example`]s of a run to [`check`] at once, so that a [`Tool`] gets them in
//! batches. This crate knows nothing of Markdown or `.td` files: its places are bytes of an
//! example's text.

mod check;
mod complete;
mod demand;
mod demands;
mod embedded;
mod judge;
mod lowering;
mod outcome;
mod outline;
mod synth;
mod tool;

pub use check::{Example, Judges, check, holds_mlir};
pub use demand::{BadWord, Demand};
pub use embedded::Embedded;
pub use judge::{Answer, Fault, FaultKind, Judge, Refusal};
pub use outcome::{Outcome, Problem, ProblemKind};
pub use synth::{Claim, Generated, RefusedCase, Synthesizer, Unmet};
pub use tool::Tool;
