//! A user's project: its configuration, its includes and LLVM release, and its dialects.
//!
//! ```
//! use opbook_project::{Project, Settings};
//!
//! // With no paths and no `opbook.toml`, the bundled dialects stand in.
//! let project = Project::open(Settings::default()).unwrap();
//! for op in &project.load().own.ops {
//!     println!("{}: {}", op.name, op.summary);
//! }
//! ```
//!
//! This crate knows nothing of what is done with a dialect. It is internal to opbook, and changes
//! freely.

mod companions;
pub mod config;
mod declarations;
mod discover;
mod evaluate;
mod file_system;
mod includes;
mod library;
mod load;
mod parallel;
mod paths;
mod project;
mod release;
mod roots;
mod search;
mod skim;
mod statements;
mod substance;
mod vendor;
mod walk;

pub use config::Config;
pub use discover::Llvm;
pub use library::LoadedDialect;
pub use load::{Loaded, Root};
pub use project::{Error, Inputs, Project, Settings};
pub use release::Provenance;
pub use statements::{Statement, Statements};
pub use substance::Substance;
pub use vendor::Manifest;
