//! A user's project: its configuration, its includes and LLVM release, and its dialects.
//!
//! ```
//! use opbook_project::{Project, Settings};
//!
//! // The default inputs are the bundled dialects.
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
mod fingerprint;
mod includes;
mod inputs;
mod library;
mod load;
mod ownership;
mod parallel;
mod paths;
mod project;
mod release;
mod roots;
mod search;
mod skim;
mod statements;
mod unread;
mod vendor;
mod walk;

pub use config::Config;
pub use discover::Llvm;
pub use fingerprint::NonDocFingerprint;
pub use inputs::Inputs;
pub use library::LoadedDialect;
pub use load::{Loaded, Root};
pub use project::{Error, Project, Settings};
pub use release::Provenance;
pub use statements::{Statement, Statements, differ_only_in_documentation};
pub use vendor::Manifest;
