//! Whether a module is valid, and what a pipeline makes of it: by opbook's own engine
//! ([`Embedded`]) or by a project's `*-opt` ([`Tool`]).
//!
//! This crate is internal to opbook, and changes freely.

mod embedded;
mod judge;
mod tool;

pub use embedded::{Embedded, fault};
pub use judge::{Answer, Fault, FaultKind, Judge, Refusal};
pub use tool::Tool;
