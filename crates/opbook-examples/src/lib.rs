//! Completes the MLIR fragments in documentation, and has them judged.
//!
//! Hand all the [`Example`]s of a run to [`check`] at once, so that a tool gets them in
//! batches. This crate knows nothing of Markdown or `.td` files: its places are bytes of an
//! example's text.
//!
//! This crate is internal to opbook, and changes freely.

mod check;
mod complete;
mod lowering;
mod modes;
mod outcome;

pub use check::{Example, Judges, check};
pub use outcome::{Outcome, Problem, ProblemKind};
