//! The rules that documentation is held to, their levels, baselines, and the editing of files.
//!
//! [`check`] takes a project and gives its findings. This crate knows nothing of terminals. It
//! is internal to opbook, and changes freely.

mod allow;
mod baseline;
mod examples;
mod items;
mod memory;
mod names;
mod pages;
mod report;
mod rewrite;
mod rule;
mod rules;
mod scope;
mod settings;
mod since;
mod snippets;
pub mod supplied;
mod typos;
mod words;

pub use baseline::Baseline;
pub use examples::Example;
pub use items::Item;
pub use memory::Memory;
pub use opbook_project::config::Level;
pub use report::{Report, check, full_message};
pub use rewrite::{Added, Fixed, Guard, Reach, Rewrite, RewriteError, insertion};
pub use rule::Rule;
pub use settings::Settings;
pub use since::Base;
pub use snippets::{Snippet, judge_snippets};
