//! The rules that documentation is held to, their levels, and baselines.
//!
//! Gather what is to be checked in a [`Scope`], and hand it to [`check`]. This crate knows nothing
//! of terminals.

mod allow;
mod baseline;
mod names;
mod pages;
mod report;
mod rule;
mod rules;
mod scope;
mod settings;
mod typos;
mod words;

pub use baseline::{Baseline, BaselineEntry};
pub use report::{Report, check};
pub use rule::{Level, Rule};
pub use scope::Scope;
pub use settings::{BannedPhrase, Settings};
