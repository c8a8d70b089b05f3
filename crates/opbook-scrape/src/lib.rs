//! Cuts examples out of a project's lit tests.
//!
//! A [`Suite`] finds the uses of ops, types and attributes by their text, cuts the most promising
//! down to what they need, and has only the best few judged. It also finds an input for each pass.
//! [`Excerpt`] is the part of a test that a fence names.
//!
//! This crate reads no files. It is internal to opbook, and changes freely.

mod cut;
mod excerpt;
mod module;
mod passes;
mod print;
mod rank;
mod suite;
mod twins;
mod uses;
mod wrap;

pub use excerpt::Excerpt;
pub use passes::{PassExample, PassFindings, Rewrite};
pub use suite::{Place, Suite};
pub use uses::{Use, Wanted, statement_of, verdicts};
