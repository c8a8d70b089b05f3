//! Source files, spans, diagnostics, edits and limits: what every other part of opbook shares.
//!
//! This crate knows nothing of TableGen or MLIR. It is internal to opbook, and changes freely.

mod cache;
mod diagnostic;
mod edit;
mod encoding;
mod file;
mod file_system;
mod limits;
mod revision;
mod sources;
mod span;
mod suggest;
mod text;
mod verdict;
mod write;

pub use cache::Cache;
pub use diagnostic::{Diagnostic, Fix, Label, Safety, Severity};
pub use edit::{Edit, apply_edits};
pub use encoding::{displayable, original_bytes};
pub use file::{Position, SourceFile};
pub use file_system::{Disk, FileKind, FileSystem, FolderEntry, Overlay, with_slashes};
pub use limits::{Limit, Limits, with_stack};
pub use revision::{Repository, Revision};
pub use sources::{NewFile, ReadFile, Sources};
pub use span::{FileId, Span};
pub use suggest::nearest;
pub use text::{Piece, Text};
pub use verdict::Verdict;
pub use write::{rewrite, write_atomically, write_parts_atomically};
