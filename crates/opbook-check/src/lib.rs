//! The rules that documentation is held to, their levels, and baselines.
//!
//! [`check`] takes a project and gives its findings. This crate knows nothing of terminals.

mod allow;
mod baseline;
mod examples;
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
pub use examples::Example;
pub use opbook_project::config::Level;
pub use report::{Report, check};
pub use rule::Rule;
pub use settings::Settings;
