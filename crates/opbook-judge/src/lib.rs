//! Whether a module is valid, and what a pipeline makes of it: by opbook's own engine
//! ([`Embedded`]) or by a project's `*-opt` ([`Tool`]).
//!
//! This crate is internal to opbook, and changes freely.

mod aspect;
mod embedded;
mod function;
mod judge;
mod pipeline;
mod tool;

pub use aspect::Aspect;
pub use embedded::{Embedded, fault};
pub use function::FunctionOp;
pub use judge::{Answer, Concern, Fault, FaultKind, Judge, JudgeId, Refusal};
pub use tool::{Sentence, Tool};
