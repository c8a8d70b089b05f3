//! A [`Summary`] of dialects that stands apart from their files, its JSON, and the [`Changes`]
//! between two summaries.
//!
//! This crate knows nothing of projects or Git. It is internal to opbook and changes freely, but
//! the two JSON formats are stored by users, and may only gain fields.

mod change;
mod compare;
mod report;
mod summarize;
pub mod summary;

pub use change::{Change, ChangeKind, Changes, Detail, Impact, Part, Proof};
pub use compare::compare;
pub use summary::Summary;
