//! Completes the MLIR fragments in documentation, has them judged, and mends the broken ones.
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
mod reason;
mod repair;

pub use check::{Checked, Example, Extras, Judges, check, check_with};
pub use outcome::{Outcome, Problem, ProblemKind};
pub use reason::Reason;
pub use repair::Repair;
